#include "store/timeline.h"

size_t ipm_timeline_reach(struct ipm_timeline *timeline, uint64_t time) {
  while (time / timeline->bin_ticks >= IPM_TIME_BINS) {
    for (size_t bin = 0; bin < IPM_TIME_BINS; bin++)
      for (int part = 0; part < IPM_PARTS; part++)
        timeline->ticks[bin][part] =
            bin < IPM_TIME_BINS / 2 ? timeline->ticks[2 * bin][part] + timeline->ticks[2 * bin + 1][part] : 0;
    timeline->bin_ticks *= 2;
    timeline->bin_ms *= 2;
  }
  return time / timeline->bin_ticks;
}

size_t ipm_timeline_add(struct ipm_timeline *timeline, enum ipm_part part, uint64_t from, uint64_t to) {
  size_t last = ipm_timeline_reach(timeline, to);
  for (size_t bin = from / timeline->bin_ticks; bin <= last; bin++) {
    uint64_t until = bin == last ? to : (bin + 1) * timeline->bin_ticks;
    timeline->ticks[bin][part] += until - from;
    from = until;
  }
  return last;
}
