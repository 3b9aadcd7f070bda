#include "base/clock.h"

#include "base/paths.h"

#if defined(__x86_64__)
#include <cpuid.h>
#endif

bool ipm_clock_counts_cycles;

struct instant {
  uint64_t ticks, ns;
};

static struct instant origin;

static bool counter_is_steady(void) {
#if defined(__x86_64__)
  unsigned eax, ebx, ecx, edx;
  if (__get_cpuid(0x80000007, &eax, &ebx, &ecx, &edx) && (edx & 1U << 8)) return true;
  /* Virtual machines hide that bit, though their kernel may have tested the counter and chosen it. */
  char source[8];
  ipm_read_file("/sys/devices/system/clocksource/clocksource0/current_clocksource", source, sizeof source);
  return strcmp(source, "tsc\n") == 0;
#else
  return true;
#endif
}

/* The tightest of a few tries, since one may be interrupted. */
static struct instant both_clocks(void) {
  struct instant best = {0, 0};
  uint64_t tightest = UINT64_MAX;
  for (int try = 0; try < 5; try++) {
    uint64_t before = ipm_ticks(), ns = ipm_clock_ns(CLOCK_MONOTONIC), width = ipm_ticks() - before;
    if (width < tightest) {
      tightest = width;
      best = (struct instant){before + width / 2, ns};
    }
  }
  return best;
}

void ipm_clock_start(void) {
  ipm_clock_counts_cycles = counter_is_steady();
  origin = both_clocks();
}

double ipm_clock_ns_per_tick(void) {
  enum { SHORTEST_BASELINE_NS = 1000000 };
  if (!ipm_clock_counts_cycles) return 1;
  struct instant now = both_clocks();
  while (now.ns - origin.ns < SHORTEST_BASELINE_NS) now = both_clocks();
  return (double)(now.ns - origin.ns) / (double)(now.ticks - origin.ticks);
}

double ipm_clock_pair_ticks(void) {
  enum { BATCHES = 8, PAIRS = 128 };
  uint64_t fastest = UINT64_MAX;
  for (int batch = 0; batch < BATCHES; batch++) {
    uint64_t start = ipm_ticks();
    volatile uint64_t last = start;
    for (int read = 0; read < 2 * PAIRS; read++) last = ipm_ticks();
    if (last - start < fastest) fastest = last - start;
  }
  return (double)fastest / PAIRS;
}
