/* Each rank sends 1,000 bytes to the right ten times, where the last has no neighbour. */
#include <mpi.h>

int main(int argc, char **argv) {
  static char sent[1000], received[1000];
  int rank, ranks;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  for (int round = 0; round < 10; round++) {
    MPI_Send(sent, sizeof sent, MPI_CHAR, rank + 1 < ranks ? rank + 1 : MPI_PROC_NULL, 0, MPI_COMM_WORLD);
    MPI_Recv(received, sizeof received, MPI_CHAR, rank ? rank - 1 : MPI_PROC_NULL, 0, MPI_COMM_WORLD,
             MPI_STATUS_IGNORE);
  }
  MPI_Barrier(MPI_COMM_WORLD); /* "<b>the others wait here" */
  return MPI_Finalize();
}
