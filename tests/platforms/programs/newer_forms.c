// Calls that only a backend built from a newer mpi.h has.
// expect: call=MPI_Start count=6 bytes=72
// expect: call=MPI_Allreduce_init count=2 bytes=0
#include <mpi.h>
#include <stdio.h>

static int out[8], in[3][8];

static void persistent_collective(void) {
  MPI_Request request;
  MPI_Allreduce_init(out, in, 3, MPI_INT, MPI_SUM, MPI_COMM_WORLD, MPI_INFO_NULL, &request);
  for (int round = 0; round < 3; round++) {
    MPI_Start(&request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
  }
  MPI_Request_free(&request);
}

#ifdef OPEN_MPI

static void only_on_this_mpi(int other) {
  MPI_Request requests[2];
  MPI_Isendrecv(out, 2, MPI_INT, other, 0, in[0], 8, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &requests[0]);
  MPI_Isendrecv_replace(in[1], 5, MPI_INT, other, 1, other, 1, MPI_COMM_WORLD, &requests[1]);
  MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
  printf("expect: call=received,traffic peer=%d count=2 bytes=28\n", other);
  printf("expect: call=MPI_Isendrecv peer=%d count=1 bytes=8\n", other);
}

#elif MPI_VERSION > 4 || MPI_SUBVERSION > 0

/* Each receive is freed without a Wait, so only the look at it can tell its size. */
static void only_on_this_mpi(int other) {
  for (int way = 0; way < 3; way++) {
    MPI_Request requests[] = {MPI_REQUEST_NULL, MPI_REQUEST_NULL};
    MPI_Irecv(in[0], 8, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &requests[1]);
    MPI_Send(out, 1 << way, MPI_INT, other, 0, MPI_COMM_WORLD);
    for (int done = 0, indices[2]; !done;) {
      if (way == 0) MPI_Request_get_status_all(2, requests, &done, MPI_STATUSES_IGNORE);
      if (way == 1) MPI_Request_get_status_any(2, requests, indices, &done, MPI_STATUS_IGNORE);
      if (way == 2) MPI_Request_get_status_some(2, requests, &done, indices, MPI_STATUSES_IGNORE);
    }
    MPI_Request_free(&requests[1]);
  }
  printf("expect: call=MPI_Irecv,received peer=%d count=3 bytes=28\n", other);
}

#else
void only_on_this_mpi(int other); /* the linters read an older header */
#endif

int main(int argc, char **argv) {
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  persistent_collective();
  only_on_this_mpi(1 - rank);
  return MPI_Finalize();
}
