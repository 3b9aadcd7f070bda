/* Time in ticks: of the CPU's counter where that is steady, and nanoseconds elsewhere. */
#pragma once

#include <time.h>

#include "base/number.h"

extern IPM_EXPORT bool ipm_clock_counts_cycles;

/* 0 if there is no such clock. */
static inline uint64_t ipm_clock_ns(clockid_t clock) {
  struct timespec now = {0};
  clock_gettime(clock, &now);
  return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

IPM_INLINE uint64_t ipm_cycles(void) {
#if defined(__aarch64__)
  uint64_t cycles;
  __asm__ volatile("mrs %0, cntvct_el0" : "=r"(cycles));
  return cycles;
#else
  uint64_t low, high;
  __asm__ volatile("rdtsc" : "=a"(low), "=d"(high));
  return (high << 32) + low; /* unlike the intrinsic's `or`, a sum can go to any register */
#endif
}

IPM_INLINE uint64_t ipm_ticks(void) { return ipm_clock_counts_cycles ? ipm_cycles() : ipm_clock_ns(CLOCK_MONOTONIC); }

/* Chooses the clock. No tick is read before. */
void ipm_clock_start(void);

/* Measured over all the time since ipm_clock_start, so each answer is better than the last. */
double ipm_clock_ns_per_tick(void);

/* The cost of timing one call. */
double ipm_clock_pair_ticks(void);
