// On an intercommunicator a rank names the remote group, and a root may be MPI_ROOT or MPI_PROC_NULL.
// ranks: 3
// stdout: rank 2: message 41, broadcast 42.
// expect: call=MPI_Send rank=1 peer=2 count=1 bytes=64
// expect: call=MPI_Recv rank=2 peer=1 count=1 bytes=64
// expect: call=MPI_Bcast rank=2 peer=1 count=1 bytes=32
// expect: call=MPI_Bcast rank=1 peer=1 count=1 bytes=32
// expect: call=MPI_Bcast rank=0 peer=-2 count=1 bytes=0
// expect: call=MPI_Intercomm_create count=3
// expect: call=traffic rank=1 peer=2 count=1 bytes=64
// expect: call=traffic count=1
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv) {
  int rank, message[16] = {0}, broadcast[8] = {0};
  MPI_Comm side, bridge;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_split(MPI_COMM_WORLD, rank == 2, rank, &side);  // (0, 1) face (2)
  MPI_Intercomm_create(side, 0, MPI_COMM_WORLD, rank == 2 ? 0 : 2, 9, &bridge);
  if (rank == 0) {
    MPI_Bcast(broadcast, 8, MPI_INT, MPI_PROC_NULL, bridge);
  } else if (rank == 1) {
    message[0] = 41;
    broadcast[0] = 42;
    MPI_Send(message, 16, MPI_INT, 0, 0, bridge);
    MPI_Bcast(broadcast, 8, MPI_INT, MPI_ROOT, bridge);
  } else {
    MPI_Recv(message, 16, MPI_INT, MPI_ANY_SOURCE, 0, bridge, MPI_STATUS_IGNORE);
    MPI_Bcast(broadcast, 8, MPI_INT, 1, bridge);
    printf("rank 2: message %d, broadcast %d.\n", message[0], broadcast[0]);
  }
  MPI_Comm_free(&bridge);
  MPI_Comm_free(&side);
  return MPI_Finalize();
}
