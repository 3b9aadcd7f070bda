// The profile goes where the job started, though the program ends in a directory that no longer exists.
// stdout: rank 0: moved 1.
// stdout: rank 1: moved 1.
// expect: call=MPI_Barrier count=4
#include <mpi.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

int main(int argc, char **argv) {
  int rank;
  char from_inside[32];
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Barrier(MPI_COMM_WORLD);
  snprintf(from_inside, sizeof from_inside, "../scratch.%d", rank);
  const char *scratch = from_inside + 3;
  int moved = mkdir(scratch, 0700) == 0 && chdir(scratch) == 0 && rmdir(from_inside) == 0;
  MPI_Barrier(MPI_COMM_WORLD);
  printf("rank %d: moved %d.\n", rank, moved);
  return MPI_Finalize();
}
