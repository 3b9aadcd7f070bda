/* Of four ranks, each swaps 8000 bytes with the one two away and 8 with its neighbour. */
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv) {
  static char buffer[8000];
  char host[MPI_MAX_PROCESSOR_NAME];
  int rank, length;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Get_processor_name(host, &length);
  MPI_Sendrecv_replace(buffer, 8000, MPI_BYTE, rank ^ 2, 0, rank ^ 2, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Sendrecv_replace(buffer, 8, MPI_BYTE, rank ^ 1, 0, rank ^ 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  printf("rank %d on %s\n", rank, host);
  return MPI_Finalize();
}
