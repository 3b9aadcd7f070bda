// A receive has the size and source of what arrived, despite wildcards, a roomy buffer and no status.
// ranks: 3
// stdout: sum 31.
// expect: call=MPI_Recv rank=0 count=7 bytes=896
// expect: call=MPI_Recv rank=0 peer=1 count=3 bytes=384
// expect: call=MPI_Recv rank=0 peer=2 count=4 bytes=512
// expect: call=MPI_Irecv rank=0 peer=1 count=2 bytes=512
// expect: call=MPI_Irecv rank=0 peer=2 count=2 bytes=1024
// expect: call=traffic rank=0 count=0
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv) {
  int rank, data[4096] = {0};
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank == 0) {
    int sum = 0;
    for (int i = 0; i < 7; i++) {
      MPI_Recv(data, 4096, MPI_INT, MPI_ANY_SOURCE, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
      sum += data[0];
    }
    for (int i = 0; i < 4; i++) {
      MPI_Request request;
      MPI_Irecv(data, 4096, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &request);
      MPI_Wait(&request, MPI_STATUS_IGNORE);
      sum += data[0];
    }
    printf("sum %d.\n", sum);
  } else {
    data[0] = rank;
    for (int i = 0; i < rank + 2; i++) MPI_Send(data, 32, MPI_INT, 0, 1, MPI_COMM_WORLD);
    data[0] = 5;
    for (int i = 0; i < 2; i++) MPI_Send(data, 64 * rank, MPI_INT, 0, 2, MPI_COMM_WORLD);
  }
  return MPI_Finalize();
}
