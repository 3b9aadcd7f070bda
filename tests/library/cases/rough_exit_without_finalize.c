// A rank that exits without MPI_Finalize runs its exit handlers and waits for no other rank.
// exit: nonzero
// stdout: exit handler ran after 100 sums.
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

static int rank, sums;

/* It writes to a file, since a launcher may drop the last output of a job that it ends. */
static void say_goodbye(void) {
  if (rank == 0 && freopen("stdout", "w", stdout)) printf("exit handler ran after %d sums.\n", sums);
  fflush(stdout);
}

int main(int argc, char **argv) {
  int one = 1, sum;
  atexit(say_goodbye);  // runs after any handler that MPI_Init adds
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (int i = 0; i < 100; i++) {
    MPI_Allreduce(&one, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    sums += sum == 2;
  }
  if (rank == 0) exit(3);
  MPI_Recv(&sum, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  return MPI_Finalize();
}
