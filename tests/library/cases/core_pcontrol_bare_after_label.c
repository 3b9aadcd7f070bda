// A call without a label does not inherit the one before it from a register.
// ranks: 1
// expect: call=MPI_Barrier region=ipm_noregion count=2
// expect: call=MPI_Barrier region=a count=2
#include <mpi.h>

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  for (int round = 0; round < 2; round++) {
    MPI_Pcontrol(1, "a");
    MPI_Pcontrol(1);
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Pcontrol(-1, "a");
    MPI_Pcontrol(1);
    MPI_Barrier(MPI_COMM_WORLD);
  }
  return MPI_Finalize();
}
