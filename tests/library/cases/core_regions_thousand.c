// A thousand regions, named through one reused buffer, stay apart: a label is its text, not its address.
// stdout: rank 1: sum 999000.
// expect: call=MPI_Allreduce rank=0 region=step_0 count=2 bytes=8
// expect: call=MPI_Allreduce rank=0 region=step_257 count=2 bytes=16
// expect: call=MPI_Allreduce rank=1 region=step_999 count=2 bytes=32
// expect: call=MPI_Allreduce region=ipm_noregion count=0
// expect: call=MPI_Allreduce count=4000 bytes=40000
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv) {
  int rank, sum = 0;
  char label[16];
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (int i = 0; i < 2000; i++) {
    int step = i % 1000, in[4] = {step}, out[4];
    snprintf(label, sizeof label, "step_%d", step);
    MPI_Pcontrol(1, label);
    MPI_Allreduce(in, out, step % 4 + 1, MPI_INT, MPI_SUM, MPI_COMM_SELF);
    MPI_Pcontrol(-1, label);
    sum += out[0];
  }
  printf("rank %d: sum %d.\n", rank, sum);
  return MPI_Finalize();
}
