/* problems NAME sick|healthy: one performance problem on two ranks, or the same work without it. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <mpi.h>
#include <sched.h>
#include <stdbool.h>
#include <string.h>
#include <unistd.h>

enum { STEPS = 10, LARGE = 4 << 20 };
static const double STEP_S = 0.02;
static int rank, step;
static bool sick;
static char outgoing[LARGE], incoming[LARGE];

static void work(double seconds) {
  for (double end = MPI_Wtime() + seconds; MPI_Wtime() < end;) continue;
}

static int open_own_file(void) {
  int file = open(rank ? "one.dat" : "zero.dat", O_WRONLY | O_CREAT, 0644);
  if (file < 0) MPI_Abort(MPI_COMM_WORLD, 1);
  return file;
}

static void write_for(double seconds, size_t size) {
  int file = open_own_file();
  for (double end = MPI_Wtime() + seconds; MPI_Wtime() < end;)
    if (pwrite(file, outgoing, size, 0) < 0) MPI_Abort(MPI_COMM_WORLD, 1);
  close(file);
}

static void sum(void) {
  double value = 1, total;
  MPI_Allreduce(&value, &total, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
}

static void swap(int size) {
  MPI_Request requests[2];
  MPI_Status statuses[2];
  MPI_Irecv(incoming, size, MPI_BYTE, 1 - rank, 0, MPI_COMM_WORLD, &requests[0]);
  MPI_Isend(outgoing, size, MPI_BYTE, 1 - rank, 0, MPI_COMM_WORLD, &requests[1]);
  MPI_Waitall(2, requests, statuses);
}

static void late_rank(void) {
  work(sick && rank == 1 ? 3 * STEP_S : STEP_S);
  sum();
}

static void sleeping_late_rank(void) {
  usleep((useconds_t)(1e6 * (sick && rank == 1 ? 3 * STEP_S : STEP_S)));
  sum();
}

static void serial_io(void) {
  if (rank == 0 || !sick) write_for(2 * STEP_S, 1 << 20);
  MPI_Barrier(MPI_COMM_WORLD);
}

/* Rank 1 computes for as much longer as rank 0 writes, so that their totals match. */
static void hidden_late_rank(void) {
  late_rank();
  serial_io();
}

static void moving_imbalance(void) {
  work(sick && rank == step % 2 ? 3 * STEP_S : STEP_S);
  sum();
}

static void tiny_messages(void) {
  work(STEP_S);
  for (int left = sick ? 8192 : 1; left > 0; left--) swap(sick ? 8 : 8 * 8192);
}

static void latency_bound_reductions(void) {
  work(STEP_S);
  for (int left = sick ? 8192 : 1; left > 0; left--) sum();
}

/* The ranks work for equally long, but one after the other. */
static void late_sender(void) {
  if (!sick) work(STEP_S);
  for (int sender = 0; sender < 2; sender++) {
    if (rank != sender) MPI_Recv(incoming, 8, MPI_BYTE, sender, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    if (rank == sender && sick) work(STEP_S);
    if (rank == sender) MPI_Send(outgoing, 8, MPI_BYTE, 1 - rank, 0, MPI_COMM_WORLD);
  }
}

static void bandwidth_bound(void) {
  work(STEP_S);
  for (int left = sick ? 20 : 1; left > 0; left--) swap(sick ? LARGE : 1 << 16);
}

static void small_io(void) { write_for(STEP_S, sick ? 16 : 1 << 20); }

static void metadata(void) {
  if (!sick) write_for(STEP_S, 1 << 20);
  for (double end = MPI_Wtime() + STEP_S; sick && MPI_Wtime() < end;) close(open_own_file());
}

static void polling(void) {
  MPI_Request request;
  MPI_Irecv(incoming, 8, MPI_BYTE, 1 - rank, step, MPI_COMM_WORLD, &request);
  int done = 0;
  if (!sick) work(STEP_S);
  for (double end = MPI_Wtime() + STEP_S; sick && MPI_Wtime() < end;) MPI_Test(&request, &done, MPI_STATUS_IGNORE);
  MPI_Send(outgoing, 8, MPI_BYTE, 1 - rank, step, MPI_COMM_WORLD);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static void setup_churn(void) {
  work(STEP_S);
  for (int left = sick ? 2000 : 1; left > 0; left--) {
    MPI_Comm copy;
    MPI_Comm_dup(MPI_COMM_WORLD, &copy);
    MPI_Comm_free(&copy);
  }
}

/* Both ranks compute on one core. Their twins use as little CPU time, but want no more. */
static void starved(void) {
  if (!sick) {
    usleep((useconds_t)(4e6 * STEP_S));
    return;
  }
  int core = sched_getcpu();
  if (step == 0) {
    MPI_Bcast(&core, 1, MPI_INT, 0, MPI_COMM_WORLD);
    cpu_set_t only = {0};
    CPU_SET(core, &only);
    if (sched_setaffinity(0, sizeof only, &only) != 0) MPI_Abort(MPI_COMM_WORLD, 1);
  }
  work(4 * STEP_S);
}

static void distorted(void) {
  int size;
  work(STEP_S / 2);
  for (int left = sick ? 200000 : 1; left > 0; left--) MPI_Comm_size(MPI_COMM_WORLD, &size);
}

#define PROBLEM(name) \
  { #name, name }
static const struct {
  const char *name;
  void (*step)(void);
} problems[] = {
    PROBLEM(late_rank),        PROBLEM(serial_io),       PROBLEM(hidden_late_rank),
    PROBLEM(moving_imbalance), PROBLEM(tiny_messages),   PROBLEM(latency_bound_reductions),
    PROBLEM(late_sender),      PROBLEM(bandwidth_bound), PROBLEM(small_io),
    PROBLEM(metadata),         PROBLEM(polling),         PROBLEM(setup_churn),
    PROBLEM(starved),          PROBLEM(distorted),       PROBLEM(sleeping_late_rank),
};

int main(int argc, char **argv) {
  if (argc != 3) return 2;
  sick = strcmp(argv[2], "sick") == 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Pcontrol(1, "work");
  for (size_t at = 0; at < sizeof problems / sizeof *problems; at++)
    for (step = 0; step < STEPS && strcmp(argv[1], problems[at].name) == 0; step++) problems[at].step();
  MPI_Pcontrol(-1, "work");
  MPI_Finalize();
  return 0;
}
