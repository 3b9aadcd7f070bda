/* Runs a probe; with the argument "multiple", under MPI_THREAD_MULTIPLE. */
#include <mpi.h>
#include <string.h>

#include "probe.h"

int main(int argc, char **argv) {
  if (argc > 1 && strcmp(argv[1], "multiple") == 0) {
    int provided;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
    if (provided != MPI_THREAD_MULTIPLE) MPI_Abort(MPI_COMM_WORLD, 1);
  } else {
    MPI_Init(&argc, &argv);
  }
  probe();
  return MPI_Finalize();
}
