// The early rank's wait lands in its barrier; the late rank's sleep lands in no call.
// stdout: rank 1 waited: yes.
// expect: call=MPI_Barrier rank=1 region=imbalanced count=1 seconds=0.6..100
// expect: call=MPI_Barrier rank=0 region=imbalanced count=1 seconds=0..0.4
// expect: rank=0 region=imbalanced seconds=0..0.4
#include <mpi.h>
#include <stdio.h>
#include <unistd.h>

int main(int argc, char **argv) {
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Barrier(MPI_COMM_WORLD);
  double start = MPI_Wtime();
  MPI_Pcontrol(1, "imbalanced");
  if (rank == 0) sleep(1);
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Pcontrol(-1, "imbalanced");
  if (rank == 1) printf("rank 1 waited: %s.\n", MPI_Wtime() - start > 0.6 ? "yes" : "no");
  return MPI_Finalize();
}
