/* A library that calls MPI, and that is also a PMPI tool for MPI_Bcast. */
#include <mpi.h>
#include <stdio.h>

static int broadcasts;

void synchronise(void) { MPI_Barrier(MPI_COMM_WORLD); }

int MPI_Bcast(void *data, int count, MPI_Datatype type, int root, MPI_Comm comm) {
  broadcasts++;
  return PMPI_Bcast(data, count, type, root, comm);
}

int MPI_Finalize(void) {
  printf("the tool saw %d\n", broadcasts);
  return PMPI_Finalize();
}
