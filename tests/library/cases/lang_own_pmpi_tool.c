// The program holds a PMPI tool of its own. Both it and the profiler see each call once.
// stdout: the tool saw 3 reductions
// expect: call=MPI_Allreduce count=6 bytes=24
// expect: call=MPI_Init,MPI_Finalize count=2
#include <mpi.h>
#include <stdio.h>

static int reductions;

int MPI_Init(int *argc, char ***argv) { return PMPI_Init(argc, argv); }

int MPI_Allreduce(const void *out, void *in, int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm) {
  reductions++;
  return PMPI_Allreduce(out, in, count, type, op, comm);
}

int MPI_Finalize(void) {
  printf("the tool saw %d reductions\n", reductions);
  return PMPI_Finalize();
}

int main(int argc, char **argv) {
  int sum = 1;
  MPI_Init(&argc, &argv);
  for (int turn = 0; turn < 3; turn++) MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  return MPI_Finalize();
}
