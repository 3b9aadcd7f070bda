/* Ten laps of 800 bytes round a ring, then one sum. ring.py and ring.f90 make the same calls. */
#include <mpi.h>
#include <stdio.h>

enum { LAPS = 10, DOUBLES = 100 };

int main(int argc, char **argv) {
  int rank, ranks, sum;
  double out[DOUBLES] = {0}, in[2 * DOUBLES];
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  for (int lap = 0; lap < LAPS; lap++) {
    MPI_Request request;
    MPI_Irecv(in, 2 * DOUBLES, MPI_DOUBLE, MPI_ANY_SOURCE, lap, MPI_COMM_WORLD, &request);
    MPI_Send(out, DOUBLES, MPI_DOUBLE, (rank + 1) % ranks, lap, MPI_COMM_WORLD);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
  }
  MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  if (rank == 0) printf("sum %d\n", sum);
  return MPI_Finalize();
}
