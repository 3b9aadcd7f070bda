// Mrecv and Imrecv name no communicator, yet their source is a world rank.
// stdout: lengths 13 26 39 52, sum 130.
// expect: call=MPI_Mprobe rank=1 count=4
// expect: call=MPI_Mrecv rank=1 peer=0 count=2 bytes=156
// expect: call=MPI_Imrecv rank=1 peer=0 count=2 bytes=364
// expect: call=MPI_Get_count rank=1 count=4
// expect: call=MPI_Recv count=0
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv) {
  int rank, data[100] = {0};
  MPI_Comm reversed;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_split(MPI_COMM_WORLD, 0, -rank, &reversed);
  if (rank == 0) {
    for (int i = 1; i <= 4; i++) {
      data[0] = 13 * i;
      MPI_Send(data, 13 * i, MPI_INT, 0, 0, reversed);
    }
  } else {
    int lengths[4], sum = 0;
    for (int i = 0; i < 4; i++) {
      MPI_Message message;
      MPI_Status status;
      MPI_Mprobe(MPI_ANY_SOURCE, 0, reversed, &message, &status);
      MPI_Get_count(&status, MPI_INT, &lengths[i]);
      if (i < 2) {
        MPI_Mrecv(data, 100, MPI_INT, &message, MPI_STATUS_IGNORE);
      } else {
        MPI_Request request;
        MPI_Imrecv(data, 100, MPI_INT, &message, &request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
      }
      sum += data[0];
    }
    printf("lengths %d %d %d %d, sum %d.\n", lengths[0], lengths[1], lengths[2], lengths[3], sum);
  }
  MPI_Comm_free(&reversed);
  return MPI_Finalize();
}
