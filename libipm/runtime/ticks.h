/* Moments at which modules read what changes slowly. No thread or timer of ours brings them: they ride on the main
 * thread's calls, and on samples. They are at least 50 ms apart, and later up to 250 ms. */
#pragma once

#include "base/number.h"

/* By the clock of base/clock.h. */
extern ipm_number ipm_next_tick;

void ipm_tick_now(uint64_t now);

IPM_INLINE void ipm_tick_if_due(uint64_t now) {
  if (IPM_UNLIKELY(now >= ipm_get(&ipm_next_tick))) ipm_tick_now(now);
}
