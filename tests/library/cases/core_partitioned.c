// Each start of a partitioned send is one message that holds all of its partitions.
// only: mpich
// stdout: sum 6.
// expect: call=MPI_Psend_init rank=0 count=1
// expect: call=MPI_Precv_init rank=1 count=1
// expect: call=MPI_Pready rank=0 count=12
// expect: call=MPI_Start count=6
// expect: call=traffic rank=0 peer=1 count=3 bytes=1200
// expect: call=traffic rank=1 count=0
#include <mpi.h>
#include <stdio.h>

enum { PARTS = 4, EACH = 25 };

int main(int argc, char **argv) {
  int rank, data[PARTS][EACH] = {{0}}, sum = 0;
  MPI_Request request;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank == 0) MPI_Psend_init(data, PARTS, EACH, MPI_INT, 1, 0, MPI_COMM_WORLD, MPI_INFO_NULL, &request);
  if (rank == 1) MPI_Precv_init(data, PARTS, EACH, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_INFO_NULL, &request);
  for (int step = 1; step <= 3; step++) {
    MPI_Start(&request);
    for (int part = 0; rank == 0 && part < PARTS; part++) {
      data[part][0] = step;
      MPI_Pready(part, request);
    }
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    sum += data[PARTS - 1][0];
  }
  MPI_Request_free(&request);
  if (rank == 1) printf("sum %d.\n", sum);
  return MPI_Finalize();
}
