#include "store/timeline.h"

#include "store/store.h"

struct ipm_timeline *ipm_main_timeline;

bool ipm_timeline_start(void) {
  IPM_LOCKED();
  return (ipm_main_timeline = ipm_store_append(sizeof *ipm_main_timeline, 0)) != NULL;
}

void ipm_timeline_set_up(uint32_t thread, double ns_per_tick) {
  ipm_main_timeline->head.id = thread;
  ipm_main_timeline->bin_ms = 1;
  ipm_main_timeline->bin_ticks = (uint64_t)(1e6 / ns_per_tick);
  ipm_store_publish(&ipm_main_timeline->head, IPM_TIMELINE);
}

size_t ipm_timeline_reach(struct ipm_timeline *timeline, uint64_t time) {
  while (time / timeline->bin_ticks >= IPM_TIME_BINS) {
    IPM_CHANGING(&timeline->head);
    for (size_t bin = 0; bin < IPM_TIME_BINS; bin++)
      for (int part = 0; part < IPM_MAX_PARTS; part++)
        timeline->ticks[bin][part] =
            bin < IPM_TIME_BINS / 2 ? timeline->ticks[2 * bin][part] + timeline->ticks[2 * bin + 1][part] : 0;
    timeline->bin_ticks *= 2;
    timeline->bin_ms *= 2;
  }
  return time / timeline->bin_ticks;
}
