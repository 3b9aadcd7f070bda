/* A tool built like Darshan: it defines both names of a function, finds MPI's by dlsym, and makes calls of its own. */
#include <dlfcn.h>
#include <mpi.h>
#include <stdio.h>

#define BENEATH(name) ((__typeof__(name) *)dlsym(RTLD_NEXT, #name))

int MPI_Init(int *argc, char ***argv) {
  int error = BENEATH(PMPI_Init)(argc, argv);
  PMPI_Bcast(&(int){0}, 1, MPI_INT, 0, MPI_COMM_WORLD);
  return error;
}

/* Passed on in the usual way instead. */
int MPI_Bcast(void *data, int count, MPI_Datatype type, int root, MPI_Comm comm) {
  return PMPI_Bcast(data, count, type, root, comm);
}

int MPI_Finalize(void) {
  MPI_Barrier(MPI_COMM_WORLD);
  puts("the layer ended");
  return BENEATH(PMPI_Finalize)();
}

int PMPI_Init(int *argc, char ***argv) __attribute__((alias("MPI_Init")));
int PMPI_Finalize(void) __attribute__((alias("MPI_Finalize")));
