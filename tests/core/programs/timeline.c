/* However the bins widened on the way, each holds its overlap with the intervals. */
#include "store/timeline.h"

#include "check.h"

enum { INTERVALS = 300, FIRST_WIDTH = 7 };

struct interval {
  unsigned part;
  uint64_t from, to;
};

static uint64_t overlap(struct interval interval, uint64_t from, uint64_t to) {
  if (interval.from > from) from = interval.from;
  if (interval.to < to) to = interval.to;
  return to > from ? to - from : 0;
}

static void check_run(uint64_t longest) {
  struct ipm_timeline timeline = {.bin_ticks = FIRST_WIDTH, .bin_ms = 1};
  struct interval intervals[INTERVALS];
  uint64_t now = 0;
  for (struct interval *next = intervals; next < intervals + INTERVALS; now = next++->to) {
    next->part = random_below(IPM_MAX_PARTS);
    next->from = now + random_below(longest);
    next->to = next->from + random_below(longest);
    ipm_timeline_reach(&timeline, next->to);
    size_t last = ipm_timeline_add(&timeline, next->part, next->to - next->from, next->to);
    CHECK(last == next->to / timeline.bin_ticks && last < IPM_TIME_BINS);
  }
  uint64_t width = timeline.bin_ticks;
  CHECK(width == FIRST_WIDTH * timeline.bin_ms && (width == FIRST_WIDTH || now / width >= IPM_TIME_BINS / 2));
  for (uint64_t bin = 0; bin < IPM_TIME_BINS; bin++) {
    uint64_t expected[IPM_MAX_PARTS] = {0};
    for (int at = 0; at < INTERVALS; at++)
      expected[intervals[at].part] += overlap(intervals[at], bin * width, (bin + 1) * width);
    for (int part = 0; part < IPM_MAX_PARTS; part++) CHECK(timeline.ticks[bin][part] == expected[part]);
  }
}

int main(void) {
  for (int bits = 0; bits < 46; bits++) check_run(1ULL << bits);
}
