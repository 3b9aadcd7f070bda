// A row belongs to the innermost region, in both spellings, and ranks may differ in their regions.
// stdout: rank 0: total 63.
// stdout: rank 1: total 63.
// expect: call=MPI_Allreduce region=ipm_noregion count=2 bytes=8
// expect: call=MPI_Allreduce rank=0 region=input count=2 bytes=8
// expect: call=MPI_Allreduce rank=1 region=input count=0
// expect: call=MPI_Allreduce rank=1 region=idle count=2 bytes=8
// expect: call=MPI_Allreduce rank=0 region=step count=6 bytes=24
// expect: call=MPI_Allreduce rank=1 region=step count=6 bytes=24
// expect: call=MPI_Allreduce rank=0 region=halo count=12 bytes=48
// expect: call=MPI_Allreduce rank=1 region=halo count=12 bytes=48
#include <mpi.h>
#include <stdio.h>

static int rank, total;

static void reduce(int times) {
  for (int i = 0; i < times; i++) {
    int mine = rank + 1, sum;
    MPI_Allreduce(&mine, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    total += sum;
  }
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank == 1) {  // meets "halo" before "step", unlike rank 0
    MPI_Pcontrol(1, "halo");
    MPI_Pcontrol(-1, "halo");
  }
  MPI_Pcontrol(1, rank == 0 ? "input" : "idle");
  reduce(2);
  MPI_Pcontrol(-1, rank == 0 ? "input" : "idle");
  for (int step = 0; step < 3; step++) {
    MPI_Pcontrol(1, "step");
    reduce(1);
    MPI_Pcontrol(0, "enter", "halo");
    reduce(4);
    MPI_Pcontrol(0, "exit", "halo");
    reduce(1);
    MPI_Pcontrol(-1, "step");
  }
  reduce(1);
  printf("rank %d: total %d.\n", rank, total);
  return MPI_Finalize();
}
