/* Takes the backend's census of made-up hosts: each argument is the host of one rank, and "!" marks a failed spool. */
#include "modules/mpi/backend/census.h"

#include <stdio.h>

#include "modules/mpi/backend/tree.h"

ipm_function real_functions[IPM_FUNCTION_COUNT];

#define USE(name) real_functions[IPM_FUNCTION_##name] = (ipm_function)(name)

int main(int argc, char **argv) {
  int rank, ranks;
  USE(MPI_Send), USE(MPI_Issend), USE(MPI_Irecv), USE(MPI_Test);
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  tree.comm = MPI_COMM_WORLD;
  tree_find_place(rank, ranks);
  const char *host = argv[1 + rank];
  struct census census = take_census(host + (host[0] == '!'), host[0] == '!');
  printf("%d hosts, %d failures\n", census.hosts, census.spool_failures);
  return MPI_Finalize();
}
