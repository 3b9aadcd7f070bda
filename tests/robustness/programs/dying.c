/* The last rank dies, two regions deep, once it knows that all others are in a send to it. */
#include <signal.h>

#include "scenario.h"

static void work_until_others_wait(void) {
  double sum[3] = {0};
  start_mpi();
  MPI_Pcontrol(1, "setup");
  send_to_self(10);
  MPI_Pcontrol(-1, "setup");
  MPI_Pcontrol(1, "solve");
  for (int step = 0; step < 7; step++) MPI_Allreduce(MPI_IN_PLACE, sum, 3, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  MPI_Pcontrol(1, "halo");
  if (rank < ranks - 1) MPI_Ssend(sum, 1, MPI_DOUBLE, ranks - 1, 0, MPI_COMM_WORLD); /* STUCK */
  for (int other = 0; rank == ranks - 1 && other < rank; other++)
    MPI_Probe(other, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void by_abort(void) { MPI_Abort(MPI_COMM_WORLD, 5); }
static void by_exit(void) { exit(3); }
static void by_segfault(void) { *(volatile int *)sizeof(int) = 1; }
static void by_sigterm(void) { raise(SIGTERM); }
static void by_sigkill(void) { raise(SIGKILL); }

static void never(void) {
  close(create("hanging"));
  pause();
}

int main(int argc, char **argv) {
  work_until_others_wait();
  SCENARIO(by_abort);
  SCENARIO(by_exit);
  SCENARIO(by_segfault);
  SCENARIO(by_sigterm);
  SCENARIO(by_sigkill);
  SCENARIO(never);
  return 2;
}
