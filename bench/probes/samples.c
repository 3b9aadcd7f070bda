/* Threads whose stacks hardly ever repeat, so that each fills its tree of samples. PROBE_THREADS says how many. */
#include <pthread.h>
#include <stdlib.h>
#include <time.h>

#include "peak.h"
#include "probe.h"

enum { DEPTH = 40, MOST_THREADS = 64, SECONDS_OF_MAIN = 3 };

/* NOLINTNEXTLINE(misc-no-recursion): the bits choose one of two calls at each level */
__attribute__((noinline)) static void descend(unsigned long bits, int depth) {
  volatile int steps = 0;
  if (!depth)
    while (steps < 100000) steps++;
  else if (bits & 1)
    descend(bits >> 1, depth - 1), steps++;
  else
    descend(bits >> 2 | bits << 62, depth - 1), steps--;
}

static void *wander(void *seconds) {
  struct timespec used = {0};
  for (unsigned long bits = 1; used.tv_sec < (long)seconds; clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used))
    descend(bits = bits * 6364136223846793005UL + 1442695040888963407UL, DEPTH);
  return NULL;
}

void probe(void) {
  pthread_t threads[MOST_THREADS];
  long count = strtol(getenv("PROBE_THREADS") ?: "0", NULL, 10) % MOST_THREADS;
  atexit(print_peak);
  for (long at = 0; at < count; at++) pthread_create(&threads[at], NULL, wander, (void *)1);
  wander((void *)SECONDS_OF_MAIN);
  for (long at = 0; at < count; at++) pthread_join(threads[at], NULL);
}
