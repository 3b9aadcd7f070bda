/* Resident memory over the run, in a fixed number of points that move apart as it goes on. */
#include <stdlib.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/digits.h"
#include "base/paths.h"
#include "modules/resources/resources.h"
#include "store/module_tables.h"

enum { POINTS = 32, FIRST_STEP_NS = 50000000 };

struct point {
  struct ipm_head head;
  uint64_t time_s, resident_bytes, cpu_s, queued_s;
};
#define COLUMN(field, type) IPM_COLUMN(struct point, field, type)
static struct ipm_module_table table =
    IPM_SEALED_TABLE("memory_points", struct point, COLUMN(time_s, NANOSECONDS), COLUMN(resident_bytes, COUNT),
                     COLUMN(cpu_s, NANOSECONDS), COLUMN(queued_s, NANOSECONDS));

static struct point *points[POINTS];
static size_t count;
static uint64_t began_ns, cpu_before_ns, step_ns = FIRST_STEP_NS;

static uint64_t resident_bytes(void) {
  char text[96];
  ipm_read_file("/proc/self/statm", text, sizeof text);
  return ipm_second_number(text) * getpagesize();
}

static void put(size_t at, struct point point) { ipm_module_table_put(&table, points[at], &point); }

/* The first point stays. Of each later pair the higher does, so that no peak is lost. */
static void thin_out(void) {
  size_t kept = 1;
  for (size_t at = 1; at < count; at += 2) {
    bool is_later = at + 1 < count && points[at + 1]->resident_bytes >= points[at]->resident_bytes;
    put(kept++, *points[at + is_later]);
  }
  while (count > kept) ipm_module_table_hide(points[--count]);
  step_ns *= 2;
}

/* The last point is always the latest reading. It stays once it is a step past the one before, or is a peak. */
static void add(struct point point) {
  const struct point *last = count > 1 ? points[count - 1] : NULL, *before = last ? points[count - 2] : NULL;
  bool is_peak = last && last->resident_bytes > point.resident_bytes + point.resident_bytes / 8 &&
                 last->resident_bytes > before->resident_bytes;
  if (last && last->time_s - before->time_s < step_ns && !is_peak) count--;
  if (count == POINTS) thin_out();
  put(count++, point);
}

void ipm_memory_points_add(uint64_t now_ns, uint64_t queued_ns) {
  struct point now = {.time_s = now_ns - began_ns,
                      resident_bytes(),
                      ipm_growth(cpu_before_ns, ipm_clock_ns(CLOCK_PROCESS_CPUTIME_ID)),
                      queued_ns};
  if (points[POINTS - 1] && now.resident_bytes) add(now);
}

void ipm_memory_points_start(uint64_t now_ns) {
  if (began_ns) return;
  for (size_t at = 0; at < POINTS && (points[at] = ipm_module_table_reserve(&table)); at++) continue;
  began_ns = now_ns;
  cpu_before_ns = ipm_clock_ns(CLOCK_PROCESS_CPUTIME_ID);
  ipm_memory_points_add(now_ns, 0);
}
