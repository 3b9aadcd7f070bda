/* survivors VICTIM: that rank dies, and the others go on without it. Needs Open MPI's fault tolerance. */
#include <mpi.h>
#include <signal.h>
#include <stdlib.h>

/* NOLINTNEXTLINE(readability-redundant-declaration): only MPICH, which the linter reads, has it in mpi.h */
int MPIX_Comm_shrink(MPI_Comm comm, MPI_Comm *survivors);

int main(int argc, char **argv) {
  int rank;
  MPI_Comm survivors;
  MPI_Init(&argc, &argv);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Barrier(MPI_COMM_WORLD);
  if (rank == strtol(argv[1], NULL, 10)) raise(SIGKILL);
  MPI_Barrier(MPI_COMM_WORLD);
  MPIX_Comm_shrink(MPI_COMM_WORLD, &survivors);
  MPI_Barrier(survivors);
  return MPI_Finalize();
}
