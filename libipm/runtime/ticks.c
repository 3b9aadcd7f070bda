#include "runtime/ticks.h"

#include "base/float_state.h"
#include "runtime/modules.h"
#include "store/store.h"

ipm_number ipm_next_tick;

__attribute__((noinline)) static void tick(struct ipm_rank *rank, uint64_t now) {
  const double shortest_ns = 50e6, longest_ns = 250e6, share_of_run = 1.0 / 64;
  double ns_per_tick = ipm_coded_real_value(&rank->ns_per_tick), elapsed = (double)ipm_growth(rank->began, now);
  double step_ns = elapsed * ns_per_tick * share_of_run;
  if (step_ns < shortest_ns) step_ns = shortest_ns;
  if (step_ns > longest_ns) step_ns = longest_ns;
  uint64_t due = ipm_get(&ipm_next_tick);
  if (now < due || !atomic_compare_exchange_strong(&ipm_next_tick, &due, now + (uint64_t)(step_ns / ns_per_tick)))
    return;
  ipm_coded_real_set(&rank->ticks_lived, elapsed);
  ipm_modules_tick();
}

void ipm_tick_now(uint64_t now) {
  IPM_KEEP_ERRNO();
  IPM_KEEP_FLOAT_STATE();
  if (ipm_is_running(ipm_state())) tick(ipm_this_rank, now);
}
