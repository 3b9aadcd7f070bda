/* Time in ticks: of the CPU's counter where that is steady, and nanoseconds elsewhere. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <time.h>

#include "core/base.h"

extern IPM_SHARED bool ipm_clock_counts_cycles;

static inline uint64_t ipm_clock_ns(clockid_t clock) {
  struct timespec now;
  clock_gettime(clock, &now);
  return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

IPM_INLINE uint64_t ipm_ticks(void) {
#if defined(__x86_64__)
  if (IPM_LIKELY(ipm_clock_counts_cycles)) return __builtin_ia32_rdtsc();
#elif defined(__aarch64__)
  if (IPM_LIKELY(ipm_clock_counts_cycles)) {
    uint64_t ticks;
    __asm__ volatile("mrs %0, cntvct_el0" : "=r"(ticks));
    return ticks;
  }
#endif
  return ipm_clock_ns(CLOCK_MONOTONIC);
}

/* Counters of two cores may differ by a few ticks, and a thread may move between them. */
IPM_INLINE uint64_t ipm_ticks_between(uint64_t from, uint64_t to) { return to > from ? to - from : 0; }

/* Chooses the clock. No tick is read before. */
void ipm_clock_start(void);

/* Measured over all the time since ipm_clock_start, so each answer is better than the last. */
double ipm_clock_ns_per_tick(void);

/* The cost of timing one call. */
double ipm_clock_pair_ticks(void);
