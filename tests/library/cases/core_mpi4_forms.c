// Persistent collectives, whose bytes go to each start; wide counts in arrays; and the nonblocking Sendrecv.
// only: mpich
// expect: call=MPI_Allreduce_init,MPI_Bcast_init,MPI_Neighbor_alltoallv_init count=2 bytes=0
// expect: call=traffic region=rounds rank=0 peer=1 count=3 bytes=60
// expect: call=traffic region=rounds rank=1 peer=0 count=3 bytes=24
// expect: call=MPI_Startall region=rounds rank=0 count=3 bytes=132
// expect: call=MPI_Startall region=rounds rank=1 count=3 bytes=96
// expect: call=region region=rounds lbst_s=0
// expect: call=MPI_Alltoallv rank=1 count=1 bytes=56
// expect: call=MPI_Allgatherv,MPI_Reduce_scatter rank=1 count=1 bytes=28
// expect: call=MPI_Isendrecv,MPI_Isendrecv_replace rank=0 peer=1 count=1 bytes=16
// expect: call=traffic region=ipm_noregion rank=0 peer=1 count=2 bytes=32
#include <mpi.h>

static int out[32], in[4][32];

static void persistent(int rank) {
  const int counts[] = {2, 5}, swapped[] = {5, 2}, places[] = {0, 8};
  MPI_Comm line;
  MPI_Request requests[4];
  MPI_Status statuses[4];
  MPI_Cart_create(MPI_COMM_WORLD, 1, (int[]){2}, (int[]){0}, 0, &line);
  MPI_Allreduce_init(out, in[0], 3, MPI_INT, MPI_SUM, MPI_COMM_WORLD, MPI_INFO_NULL, &requests[0]);
  MPI_Bcast_init(in[1], 3, MPI_INT, 1, MPI_COMM_WORLD, MPI_INFO_NULL, &requests[1]);
  MPI_Barrier_init(MPI_COMM_WORLD, MPI_INFO_NULL, &requests[2]);
  MPI_Neighbor_alltoallv_init(out, counts, places, MPI_INT, in[2], swapped, places, MPI_INT, line, MPI_INFO_NULL,
                              &requests[3]);
  MPI_Pcontrol(1, "rounds");
  for (int round = 0; round < 3; round++) {
    MPI_Startall(4, requests);
    MPI_Waitall(4, requests, statuses);
  }
  MPI_Pcontrol(-1, "rounds");
  for (int at = 0; at < 4; at++) MPI_Request_free(&requests[(at + rank) % 4]);
}

int main(int argc, char **argv) {
  const MPI_Count counts[] = {1, 7}, sevens[] = {7, 7};
  const MPI_Aint places[] = {0, 8};
  int rank;
  MPI_Request request;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  persistent(rank);
  MPI_Alltoallv_c(out, sevens, places, MPI_INT, in, sevens, places, MPI_INT, MPI_COMM_WORLD);
  MPI_Allgatherv_c(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, in, counts, places, MPI_INT, MPI_COMM_WORLD);
  MPI_Reduce_scatter_c(out, in, counts, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  MPI_Isendrecv(out, 4, MPI_INT, 1 - rank, 0, in, 9, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Isendrecv_replace(in, 4, MPI_INT, 1 - rank, 0, 1 - rank, 0, MPI_COMM_WORLD, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  return MPI_Finalize();
}
