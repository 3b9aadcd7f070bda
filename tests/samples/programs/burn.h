/* Uses so much of this thread's CPU time in the function that holds it, however busy the machine is. */
#pragma once

#include <stdio.h>
#include <time.h>

static inline double cpu_seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* The clock is read rarely: on a shared core, that system call ends a thread's turn before the tick that samples it.
 * So the time runs over, and is printed. */
#define FOR_SECONDS(name, seconds)                                                                    \
  for (double start = cpu_seconds(), used = 0; used < (seconds) || printf("%s %f\n", name, used) < 0; \
       used = cpu_seconds() - start)
#define BURN(name, seconds)  \
  FOR_SECONDS(name, seconds) \
  for (volatile int turn = 0; turn < 50000000; turn = turn + 1) continue
