/* first_call collective|wildcard: the first call after MPI_Init is one that a profiler's own message could meet.
 * Rank 0 prints what all ranks saw. */
#include <mpi.h>
#include <stdio.h>
#include <string.h>

enum { HIGHEST_PORTABLE_TAG = 32767 };

static int pass_on(int rank, int ranks) {
  int received[64] = {0}, count;
  MPI_Request request;
  MPI_Status status;
  MPI_Irecv(received, 64, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &request);
  MPI_Send(&rank, 1, MPI_INT, (rank + 1) % ranks, HIGHEST_PORTABLE_TAG, MPI_COMM_WORLD);
  MPI_Wait(&request, &status);
  MPI_Get_count(&status, MPI_INT, &count);
  return count == 1 && received[0] == (rank + ranks - 1) % ranks && status.MPI_SOURCE == received[0];
}

int main(int argc, char **argv) {
  int rank, ranks, right = 1, sums[2], has_stray;
  MPI_Comm copy;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  if (strcmp(argv[1], "wildcard") == 0) right = pass_on(rank, ranks);
  MPI_Allreduce(&right, &sums[0], 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &has_stray, MPI_STATUS_IGNORE);
  MPI_Comm_dup(MPI_COMM_WORLD, &copy);
  MPI_Allreduce(&has_stray, &sums[1], 1, MPI_INT, MPI_SUM, copy);
  MPI_Comm_free(&copy);
  if (rank == 0) printf("%d right, %d stray\n", sums[0], sums[1]);
  return MPI_Finalize();
}
