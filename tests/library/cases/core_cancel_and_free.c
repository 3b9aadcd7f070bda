// A cancelled receive has 0 bytes, a freed send still counts, and neither taints the next request.
// stdout: cancelled 4, sum 35.
// expect: call=MPI_Irecv rank=1 region=cancelled count=4 bytes=0
// expect: call=MPI_Irecv rank=1 region=delivered peer=0 count=5 bytes=220
// expect: call=MPI_Cancel rank=1 count=4
// expect: call=MPI_Isend rank=0 peer=1 count=5 bytes=220
// expect: call=MPI_Request_free rank=0 count=5
// expect: call=traffic rank=0 peer=1 count=5 bytes=220
#include <mpi.h>
#include <stdio.h>

enum { USED_TAG, UNUSED_TAG };

int main(int argc, char **argv) {
  int rank, data[256] = {7};
  MPI_Request request;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank == 0) {
    for (int i = 0; i < 5; i++) {
      MPI_Isend(data, 11, MPI_INT, 1, USED_TAG, MPI_COMM_WORLD, &request);
      MPI_Request_free(&request);
    }
  } else {
    int cancelled = 0, sum = 0;
    MPI_Pcontrol(1, "cancelled");
    for (int i = 0; i < 4; i++) {
      int flag;
      MPI_Status status;
      MPI_Irecv(data, 256, MPI_INT, 0, UNUSED_TAG, MPI_COMM_WORLD, &request);
      MPI_Cancel(&request);
      MPI_Wait(&request, &status);
      MPI_Test_cancelled(&status, &flag);
      cancelled += flag;
    }
    MPI_Pcontrol(-1, "cancelled");
    MPI_Pcontrol(1, "delivered");
    for (int i = 0; i < 5; i++) {
      data[0] = 0;
      MPI_Irecv(data, 256, MPI_INT, 0, USED_TAG, MPI_COMM_WORLD, &request);
      MPI_Wait(&request, MPI_STATUS_IGNORE);
      sum += data[0];
    }
    MPI_Pcontrol(-1, "delivered");
    printf("cancelled %d, sum %d.\n", cancelled, sum);
  }
  MPI_Barrier(MPI_COMM_WORLD);
  return MPI_Finalize();
}
