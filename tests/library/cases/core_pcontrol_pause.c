// The standard's bare MPI_Pcontrol(0) pauses and MPI_Pcontrol(1) resumes, and neither opens a region.
// stdout: rank 1: 57 exchanges.
// expect: call=MPI_Sendrecv rank=0 count=7 bytes=28
// expect: call=MPI_Sendrecv rank=0 region=ipm_noregion count=7
// expect: call=traffic rank=0 peer=1 count=7 bytes=28
#include <mpi.h>
#include <stdio.h>

static int exchange(int rank, int times) {
  int total = 0;
  for (int i = 0; i < times; i++) {
    int out = 1, in = 0;
    MPI_Sendrecv(&out, 1, MPI_INT, 1 - rank, 0, &in, 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    total += in;
  }
  return total;
}

int main(int argc, char **argv) {
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  int total = exchange(rank, 3);
  MPI_Pcontrol(0);
  total += exchange(rank, 20);
  MPI_Pcontrol(1);
  total += exchange(rank, 4);
  MPI_Pcontrol(0);  // still paused at the end
  total += exchange(rank, 30);
  printf("rank %d: %d exchanges.\n", rank, total);
  return MPI_Finalize();
}
