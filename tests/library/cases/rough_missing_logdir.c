// A log directory that does not exist costs neither the job nor the profile: make it, or use the default.
// env: IPM_LOGDIR=not/made/yet
// stdout: rank 0: sum 3, finalize 0.
// stdout: rank 1: sum 3, finalize 0.
// expect: call=MPI_Allreduce count=2 bytes=8
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv) {
  int rank, sum;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  int mine = rank + 1;
  MPI_Allreduce(&mine, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  int code = MPI_Finalize();
  printf("rank %d: sum %d, finalize %d.\n", rank, sum, code);
  return 0;
}
