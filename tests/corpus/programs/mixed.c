/* mixed NAME=AMOUNT...: a solver on two ranks, with those parts in each step. A part has its fault unless its name
 * starts with `fixed-`, and gets the same done either way. */
#include <fcntl.h>
#include <math.h>
#include <mpi.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { STEPS = 20, SWEEPS = 20, SWEEP = 100000, FIELD = 1 << 19, EDGE = 512 };
static int rank;
static double field[FIELD], other[FIELD];
static volatile double result;

static inline __attribute__((always_inline)) void sweep(int count) {
  double x = result;
  for (long i = 0; i < (long)count * SWEEP; i++) x = sqrt(x + 2);
  result = x;
}

__attribute__((noinline)) static void relax(void) { sweep(SWEEPS); }

__attribute__((noinline)) static void chemistry(int sweeps, bool is_fixed) {
  sweep(is_fixed ? sweeps / 2 : sweeps * rank);
}

static void swap(int first, int count) {
  MPI_Sendrecv(field + first, count, MPI_DOUBLE, 1 - rank, 0, other + first, count, MPI_DOUBLE, 1 - rank, 0,
               MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static int open_own(int flags) {
  int file = open(rank ? "one.dat" : "zero.dat", O_WRONLY | O_CREAT | flags, 0644);
  if (file < 0) MPI_Abort(MPI_COMM_WORLD, 1);
  return file;
}

static void put(int file, int first, int count) {
  if (write(file, field + first, count * sizeof *field) < 0) MPI_Abort(MPI_COMM_WORLD, 1);
}

static void messages(int cells, bool is_fixed) {
  if (is_fixed) swap(0, cells);
  for (int i = 0; !is_fixed && i < cells; i++) swap(i, 1);
}

static void reductions(int sums, bool is_fixed) {
  int together = is_fixed ? sums : 1;
  for (int i = 0; i < sums; i += together)
    MPI_Allreduce(field + i, other + i, together, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
}

/* The neighbour needs only the edge. */
static void halos(int count, bool is_fixed) {
  for (int i = 0; i < count; i++) swap(0, is_fixed ? EDGE : FIELD);
}

static void records(int count, bool is_fixed) {
  int file = open_own(0);
  if (is_fixed) put(file, 0, count);
  for (int i = 0; !is_fixed && i < count; i++) put(file, i, 1);
  close(file);
}

/* Looks a setting up, in a file that never changes. */
static void settings(int count, bool is_fixed) {
  for (int i = 0; i < (is_fixed ? 1 : count); i++) close(open_own(0));
}

static void communicators(int count, bool is_fixed) {
  for (int i = 0; i < (is_fixed ? 1 : count); i++) {
    MPI_Comm copy;
    MPI_Comm_split(MPI_COMM_WORLD, 0, rank, &copy);
    MPI_Comm_free(&copy);
  }
}

/* A pause that was left in to let the file system settle. */
static void pauses(int ms, bool is_fixed) {
  if (!is_fixed) usleep(1000 * ms);
}

#define PART(name) \
  { #name "=", name }
static const struct {
  const char *start;
  void (*run)(int amount, bool is_fixed);
} parts[] = {PART(chemistry), PART(messages), PART(reductions),    PART(halos),
             PART(records),   PART(settings), PART(communicators), PART(pauses)};

static void run_part(const char *word) {
  bool is_fixed = strncmp(word, "fixed-", strlen("fixed-")) == 0;
  for (size_t at = 0; at < sizeof parts / sizeof *parts; at++) {
    if (!strstr(word, parts[at].start)) continue;
    parts[at].run((int)strtol(strchr(word, '=') + 1, NULL, 10), is_fixed);
    return;
  }
  MPI_Abort(MPI_COMM_WORLD, 2);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (int i = 0; i < FIELD; i++) field[i] = i;
  for (int step = 0; step < STEPS; step++) {
    relax();
    for (int at = 1; at < argc; at++) run_part(argv[at]);
    MPI_Allreduce(field, other, EDGE, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  }
  MPI_Finalize();
  return 0;
}
