#pragma once

#include <time.h>

static inline double cpu_seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static inline __attribute__((always_inline)) void spin(long steps) {
  for (volatile long step = 0; step < steps; step++) continue;
}

/* Uses that much CPU time in the calling function, however busy the machine is. */
static inline __attribute__((always_inline)) void burn(double seconds) {
  for (double end = cpu_seconds() + seconds; cpu_seconds() < end;) spin(50000);
}
