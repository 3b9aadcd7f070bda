// MPI_Abort on one rank ends the job at once, though the other rank waits in a call that never returns.
// exit: nonzero
// stdout: rank 1 gives up after 100 sums.
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv) {
  int rank, one = 1, sum, sums = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (int i = 0; i < 100; i++) {
    MPI_Allreduce(&one, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    sums += sum == 2;
  }
  if (rank == 1) {
    if (!freopen("stdout", "w", stdout)) return 1;  // A launcher may drop the last output of a job that it ends.
    printf("rank 1 gives up after %d sums.\n", sums);
    fflush(stdout);
    MPI_Abort(MPI_COMM_WORLD, 7);
  }
  MPI_Recv(&sum, 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  return MPI_Finalize();
}
