/* What the preloaded profiler adds to a file write, measured inside one process, on one rank.
 *
 * A system call is noisy, so this keeps the median of paired differences. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdlib.h>
#include <unistd.h>

#include "probe.h"

enum { BATCHES = 3000, REPEATS = 100 };

static ssize_t (*pwrite_by[2])(int, const void *, size_t, off_t);
static size_t (*fwrite_by[2])(const void *, size_t, size_t, FILE *);
static FILE *file;
static int descriptor;

static void small_pwrite(enum way way) { pwrite_by[way](descriptor, "12345678", 8, 0); }
static void small_fwrite(enum way way) { fwrite_by[way]("12345678", 8, 1, file); }

static void floor_step(enum way way) {
  (void)way;
  two_clock_reads();
}

static double batch_ns(void (*step)(enum way), enum way way) {
  rewind(file);
  double start = now_ns();
  for (int i = 0; i < REPEATS; i++) step(way);
  return (now_ns() - start) / REPEATS;
}

static void measure(const char *name, void (*step)(enum way)) {
  static double bare[BATCHES], added[BATCHES], floor_ns[BATCHES];
  for (int batch = 0; batch < BATCHES; batch++) {
    double ns[2];
    for (int turn = 0; turn < 2; turn++) ns[(batch + turn) % 2] = batch_ns(step, (batch + turn) % 2);
    bare[batch] = ns[BARE];
    added[batch] = ns[TOOL] - ns[BARE];
    floor_ns[batch] = batch_ns(floor_step, BARE);
  }
  print_cost(name, median(bare, BATCHES), median(floor_ns, BATCHES), median(added, BATCHES));
}

void probe(void) {
  void *libc = dlopen("libc.so.6", RTLD_NOW);
  pwrite_by[BARE] = dlsym(libc, "pwrite");
  fwrite_by[BARE] = dlsym(libc, "fwrite");
  pwrite_by[TOOL] = pwrite;
  fwrite_by[TOOL] = fwrite;
  file = fopen("writes.dat", "w");
  if (!file) abort();
  descriptor = fileno(file);
  measure("pwrite", small_pwrite);
  measure("fwrite", small_fwrite);
  fclose(file);
  unlink("writes.dat");
}
