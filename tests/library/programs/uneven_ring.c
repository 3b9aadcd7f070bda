/* Each rank sends its neighbour as many sizes as its rank and one, so no two tasks are equally long. */
#include <mpi.h>

int main(int argc, char **argv) {
  static char out[64], in[64];
  int rank, ranks;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  MPI_Request sends[64];
  int left = (rank + ranks - 1) % ranks;
  for (int i = 0; i <= rank; i++) MPI_Isend(out, i + 1, MPI_BYTE, (rank + 1) % ranks, 0, MPI_COMM_WORLD, &sends[i]);
  for (int i = 0; i <= left; i++) MPI_Recv(in, 64, MPI_BYTE, left, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  for (int i = 0; i <= rank; i++) MPI_Wait(&sends[i], MPI_STATUS_IGNORE);
  return MPI_Finalize();
}
