// Peers are world ranks, also when a freed communicator's handle comes back with other members.
// ranks: 4
// stdout: rank 2: heard 0 and 3.
// stdout: rank 3: heard 1 and -1.
// stdout: rank 0: heard -1 and 1.
// expect: call=MPI_Send rank=0 peer=2 count=1 bytes=64
// expect: call=MPI_Send rank=1 peer=3 count=1 bytes=64
// expect: call=MPI_Send rank=1 peer=0 count=1 bytes=128
// expect: call=MPI_Send rank=3 peer=2 count=1 bytes=128
// expect: call=MPI_Recv rank=2 peer=0 count=1 bytes=64
// expect: call=MPI_Recv rank=2 peer=3 count=1 bytes=128
// expect: call=MPI_Bcast rank=1 peer=3 count=1 bytes=4
// expect: call=MPI_Bcast rank=3 peer=2 count=1 bytes=4
// expect: call=traffic rank=1 peer=3 count=1 bytes=64
// expect: call=traffic rank=1 peer=0 count=1 bytes=128
// expect: call=traffic count=4 bytes=384
#include <mpi.h>
#include <stdio.h>

// In each new pair, member 0 sends its world rank to member 1. Returns what arrived, or -1.
static int talk_in_pairs(int rank, int colour, int key, int count) {
  int member, data[32] = {rank}, heard = -1;
  MPI_Comm pair;
  MPI_Comm_split(MPI_COMM_WORLD, colour, key, &pair);
  MPI_Comm_rank(pair, &member);
  if (member == 0) {
    MPI_Send(data, count, MPI_INT, 1, 0, pair);
  } else {
    MPI_Recv(data, count, MPI_INT, 0, 0, pair, MPI_STATUS_IGNORE);
    heard = data[0];
  }
  MPI_Bcast(data, 1, MPI_INT, 1, pair);
  MPI_Comm_free(&pair);
  return heard;
}

int main(int argc, char **argv) {
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  int first = talk_in_pairs(rank, rank % 2, rank, 16);    // (0, 2) and (1, 3)
  int second = talk_in_pairs(rank, rank / 2, -rank, 32);  // (1, 0) and (3, 2)
  printf("rank %d: heard %d and %d.\n", rank, first, second);
  return MPI_Finalize();
}
