// The plainest program: round sizes on MPI_COMM_WORLD, and no call in the profile that it did not make.
// stdout: rank 0: token 20, sum 3.
// stdout: rank 1: token 19, sum 3.
// expect: call=MPI_Send rank=0 peer=1 count=10 bytes=10240
// expect: call=MPI_Recv rank=1 peer=0 count=10 bytes=10240
// expect: call=MPI_Send region=ipm_noregion count=20 bytes=20480
// expect: call=MPI_Allreduce count=2 bytes=8
// expect: call=MPI_Barrier count=2 bytes=0
// expect: call=MPI_Comm_rank count=2
// expect: call=MPI_Comm_size count=0
// expect: call=MPI_Type_size count=0
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv) {
  int rank, token[256] = {0};
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (int turn = 0; turn < 20; turn++) {
    if (turn % 2 == rank) {
      MPI_Send(token, 256, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD);
    } else {
      MPI_Status status;
      MPI_Recv(token, 256, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, &status);
      token[0]++;
    }
  }
  int mine = rank + 1, sum;
  MPI_Allreduce(&mine, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  MPI_Barrier(MPI_COMM_WORLD);
  printf("rank %d: token %d, sum %d.\n", rank, token[0], sum);
  return MPI_Finalize();
}
