/* What the probes share. Each defines probe(), which main.c calls between MPI_Init and MPI_Finalize. */
#ifndef PROBE_H
#define PROBE_H

#include <mpi.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#ifdef OPEN_MPI
#define MPI_LIBRARY "libmpi.so.40"
#else
#define MPI_LIBRARY "libmpich.so.12"
#endif

/* A call goes to the library's own entry point, looked up past the profiler, or to the one that a program gets. */
enum way { BARE, TOOL };

void probe(void);

static inline double now_ns(void) {
  struct timespec t;
  clock_gettime(CLOCK_MONOTONIC, &t);
  return (double)t.tv_sec * 1e9 + (double)t.tv_nsec;
}

static inline uint64_t cycles(void) {
#ifdef __aarch64__
  uint64_t count;
  __asm__ volatile("mrs %0, cntvct_el0" : "=r"(count));
  return count;
#else
  return __builtin_ia32_rdtsc();
#endif
}

/* The floor: the least that any tool pays to time a call. */
static inline void two_clock_reads(void) {
  static volatile uint64_t ticks;
  uint64_t start = cycles();
  ticks = cycles() - start;
  (void)ticks;
}

static inline int ascending(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static inline double median(double *values, int count) {
  qsort(values, count, sizeof *values, ascending);
  return values[count / 2];
}

/* Nanoseconds per call. The first word tells the line from a profiler's banner. */
static inline void print_cost(const char *pattern, double bare_ns, double floor_ns, double added_ns) {
  printf("cost %s %.2f %.2f %.2f\n", pattern, bare_ns, floor_ns, added_ns);
  fflush(stdout);
}

#endif
