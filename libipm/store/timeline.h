/* How the parts moved over the run, in a fixed number of bins that widen as it goes on. Times count from its start. */
#pragma once

#include "store/records.h"

extern struct ipm_timeline *ipm_main_timeline;

/* Makes the main thread's record, and later, once that thread is known, gives it bins of a millisecond. */
bool ipm_timeline_start(void);
void ipm_timeline_set_up(uint32_t thread, double ns_per_tick);

/* Widens the bins until that time falls in one, and returns which. */
size_t ipm_timeline_reach(struct ipm_timeline *timeline, uint64_t time);

/* Spreads the ticks before `to` over their bins, and returns the last of those. The bins must reach that far. */
IPM_INLINE size_t ipm_timeline_add(struct ipm_timeline *timeline, unsigned part, uint64_t ticks, uint64_t to) {
  uint64_t width = timeline->bin_ticks, room = to % width;
  size_t last = to / width, bin = last;
  if (ticks > to) ticks = to;
  for (; ticks > room; room = width) {
    timeline->ticks[bin--][part] += room;
    ticks -= room;
  }
  timeline->ticks[bin][part] += ticks;
  return last;
}
