// A wildcard receive still posted at the end counts, with 0 bytes, and catches none of the profiler's messages.
// ranks: 3
// stdout: rank 0: mailbox untouched 1.
// stdout: rank 1: mailbox untouched 1.
// stdout: rank 2: mailbox untouched 1.
// expect: call=MPI_Irecv count=3 bytes=0
// expect: call=MPI_Barrier count=3
// expect: call=traffic count=0
#include <mpi.h>
#include <stdio.h>
#include <string.h>

static char mailbox[1 << 20], before[1 << 20];

int main(int argc, char **argv) {
  int rank;
  MPI_Request request;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  memset(mailbox, 0x5a, sizeof mailbox);
  memset(before, 0x5a, sizeof before);
  MPI_Irecv(mailbox, sizeof mailbox, MPI_BYTE, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &request);
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Finalize();
  printf("rank %d: mailbox untouched %d.\n", rank, memcmp(mailbox, before, sizeof mailbox) == 0);
  return 0;
}
