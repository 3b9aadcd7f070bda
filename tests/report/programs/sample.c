/* A little of everything that a profile can hold. With an argument, rank 0 dies before the last barrier. */
#include <ipm.h>
#include <mpi.h>
#include <signal.h>
#include <stdio.h>

int main(int argc, char **argv) {
  int rank, values[100] = {0};
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  ipm_region_begin("step");
  ipm_add_flops(1e6);
  ipm_region_begin("halo <&>");
  for (int count = 1; count <= 3; count++) {
    if (rank == 0) MPI_Send(values, 10 * count, MPI_INT, 1, 0, MPI_COMM_WORLD);
    if (rank == 1) MPI_Recv(values, 100, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }
  ipm_region_end("halo <&>");
  FILE *file = rank == 0 ? fopen("out.dat", "w") : NULL;
  if (file && (fwrite(values, sizeof values, 1, file) != 1 || fclose(file) != 0)) return 1;
  MPI_Allreduce(MPI_IN_PLACE, values, 2, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  if (argc > 1 && rank == 0 && raise(SIGKILL) != 0) return 1;
  MPI_Barrier(MPI_COMM_WORLD);
  ipm_region_end("step");
  MPI_Finalize();
  return 0;
}
