// At the open ends of a Cartesian line the peer is MPI_PROC_NULL: -2, and 0 bytes.
// stdout: rank 0: left -1, right 11.
// stdout: rank 1: left 10, right -1.
// expect: call=MPI_Send rank=0 peer=1 count=3 bytes=192
// expect: call=MPI_Send rank=1 peer=-2 count=3 bytes=0
// expect: call=MPI_Irecv rank=0 peer=-2 count=3 bytes=0
// expect: call=MPI_Irecv rank=1 peer=0 count=3 bytes=192
// expect: call=MPI_Sendrecv rank=0 peer=-2 count=3 bytes=0
// expect: call=MPI_Sendrecv rank=1 peer=0 count=3 bytes=192
// expect: call=MPI_Recv peer=-2 count=2 bytes=0
// expect: call=traffic rank=0 peer=1 count=3 bytes=192
// expect: call=traffic bytes=384
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv) {
  int rank, left, right, size = 2, periodic = 0;
  MPI_Comm line;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Cart_create(MPI_COMM_WORLD, 1, &size, &periodic, 0, &line);
  MPI_Cart_shift(line, 0, 1, &left, &right);
  int mine[16] = {10 + rank}, from_left[16] = {-1}, from_right[16] = {-1};
  for (int step = 0; step < 3; step++) {
    MPI_Request request;
    MPI_Irecv(from_left, 16, MPI_INT, left, 0, line, &request);
    MPI_Send(mine, 16, MPI_INT, right, 0, line);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Sendrecv(mine, 16, MPI_INT, left, 1, from_right, 16, MPI_INT, right, 1, line, MPI_STATUS_IGNORE);
  }
  MPI_Recv(from_left, 16, MPI_INT, MPI_PROC_NULL, 0, line, MPI_STATUS_IGNORE);
  printf("rank %d: left %d, right %d.\n", rank, from_left[0], from_right[0]);
  MPI_Comm_free(&line);
  return MPI_Finalize();
}
