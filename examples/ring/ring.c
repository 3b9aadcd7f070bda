/* Passes every rank's number round a ring and adds them up. Linked with -lipm, it needs no preload. */
#include <ipm.h>
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv) {
  int rank = 0;
  int ranks = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);

  double token = rank + 1;
  double sum = 0;
  ipm_region_begin("ring");
  for (int hop = 0; hop < ranks; hop++) {
    MPI_Sendrecv_replace(&token, 1, MPI_DOUBLE, (rank + 1) % ranks, 0, (rank + ranks - 1) % ranks, 0, MPI_COMM_WORLD,
                         MPI_STATUS_IGNORE);
    sum += token;
  }
  ipm_add_flops(ranks);
  ipm_region_end("ring");

  if (rank == 0) printf("sum %.0f\n", sum);
  MPI_Finalize();
  return 0;
}
