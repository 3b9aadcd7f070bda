/* A long job that sends many distinct sizes. Rank 0 prints its peak resident memory as it exits, after the merge. */
#include <mpi.h>
#include <stdlib.h>

#include "peak.h"
#include "probe.h"

enum { SIZES = 50000, ROUNDS = 4, SMALL_MESSAGES = 1000000 };

static char out[SIZES], in[SIZES];

static void exchange(int peer, int bytes) {
  MPI_Request request;
  MPI_Irecv(in, SIZES, MPI_BYTE, peer, 0, MPI_COMM_WORLD, &request);
  MPI_Send(out, bytes, MPI_BYTE, peer, 0, MPI_COMM_WORLD);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}

void probe(void) {
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank == 0) atexit(print_peak);
  for (int i = 0; i < SIZES * ROUNDS; i++) exchange(rank, i % SIZES);
  for (int i = 0; i < SMALL_MESSAGES; i++) exchange(rank, i % 64);
}
