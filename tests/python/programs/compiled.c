/* A library of the user's own, which a script calls. */
#include <mpi.h>

void simulate(void) {
  MPI_Init(0, 0);
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Finalize();
}
