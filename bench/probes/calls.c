/* What the preloaded profiler adds to an MPI call, measured inside one process.
 *
 * Each pattern runs in alternating batches, bare and profiled, with the floor between them. The fastest batch of each
 * is kept, so a noisy machine moves all three together. Two ranks play ping-pong; one rank runs the other patterns. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <mpi.h>

#include "probe.h"

enum { BATCHES = 60, REPEATS = 5000, SIZES = 2048 };

static char out[SIZES], in[SIZES];
static int rank;
static MPI_Status *volatile ignore = MPI_STATUSES_IGNORE; /* volatile: gcc misjudges MPICH's sentinel */

#define CALLS(X) X(Send) X(Recv) X(Isend) X(Irecv) X(Waitall) X(Iprobe) X(Allreduce)
#define DECLARE(name) static __typeof__(MPI_##name) *name##_by[2];
#define LOOK_UP(name) name##_by[BARE] = dlsym(mpi, "PMPI_" #name), name##_by[TOOL] = MPI_##name;
#define CALL(way, name, ...) name##_by[way](__VA_ARGS__)

CALLS(DECLARE)

static void null_send(enum way way, int i) {
  (void)i;
  CALL(way, Send, out, 8, MPI_BYTE, MPI_PROC_NULL, 0, MPI_COMM_WORLD);
}

static void self_allreduce(enum way way, int i) {
  double mine = i, sum;
  CALL(way, Allreduce, &mine, &sum, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_SELF);
}

static void self_exchange(enum way way, int bytes) {
  MPI_Request requests[2];
  CALL(way, Irecv, in, SIZES, MPI_BYTE, rank, 1, MPI_COMM_WORLD, &requests[0]);
  CALL(way, Isend, out, bytes, MPI_BYTE, rank, 1, MPI_COMM_WORLD, &requests[1]);
  CALL(way, Waitall, 2, requests, ignore);
}

static void nonblocking(enum way way, int i) {
  (void)i;
  self_exchange(way, 8);
}

static void many_sizes(enum way way, int i) { self_exchange(way, 1 + i * 7 % (SIZES - 1)); }

static void empty_poll(enum way way, int i) {
  int found;
  (void)i;
  CALL(way, Iprobe, MPI_ANY_SOURCE, 99, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE);
}

static void ping_pong(enum way way, int i) {
  (void)i;
  if (rank == 0) CALL(way, Send, out, 8, MPI_BYTE, 1, 2, MPI_COMM_WORLD);
  CALL(way, Recv, in, 8, MPI_BYTE, 1 - rank, 2, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  if (rank == 1) CALL(way, Send, out, 8, MPI_BYTE, 0, 2, MPI_COMM_WORLD);
}

static void floor_step(enum way way, int i) {
  (void)way, (void)i;
  two_clock_reads();
}

static void keep_fastest(double *best_ns, void (*step)(enum way, int), enum way way) {
  double start = now_ns();
  for (int i = 0; i < REPEATS; i++) step(way, i);
  double each = (now_ns() - start) / REPEATS;
  if (each < *best_ns) *best_ns = each;
}

static void measure(const char *name, void (*step)(enum way, int), int calls_per_step) {
  double bare = 1e30, tool = 1e30, floor_ns = 1e30;
  for (int batch = 0; batch < BATCHES; batch++) {
    keep_fastest(&bare, step, BARE);
    keep_fastest(&tool, step, TOOL);
    keep_fastest(&floor_ns, floor_step, BARE);
  }
  if (rank == 0) print_cost(name, bare / calls_per_step, floor_ns, (tool - bare) / calls_per_step);
}

void probe(void) {
  int size;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  void *mpi = dlopen(MPI_LIBRARY, RTLD_NOW | RTLD_NOLOAD);
  if (!mpi) MPI_Abort(MPI_COMM_WORLD, 1);
  CALLS(LOOK_UP)
  if (size == 2) {
    measure("ping_pong", ping_pong, 2);
  } else {
    measure("null_send", null_send, 1);
    measure("allreduce", self_allreduce, 1);
    measure("nonblocking", nonblocking, 3);
    measure("many_sizes", many_sizes, 3);
    measure("empty_poll", empty_poll, 1);
  }
}
