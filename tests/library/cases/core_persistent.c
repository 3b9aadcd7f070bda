// Each start of a persistent send is one message; creating it, or starting a receive, is none.
// stdout: rank 0: sum 66.
// stdout: rank 1: sum 55.
// expect: call=MPI_Send_init count=4
// expect: call=MPI_Recv_init count=2
// expect: call=MPI_Start rank=0 count=8
// expect: call=MPI_Startall rank=0 count=7
// expect: call=traffic region=setup count=0
// expect: call=traffic rank=0 region=solve peer=1 count=11 bytes=3256
// expect: call=traffic rank=1 region=solve peer=0 count=11 bytes=3256
// expect: call=traffic count=22 bytes=6512
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv) {
  int rank;
  double out[37] = {0}, in[100], sum = 0;
  MPI_Request pair[2], never_started;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  MPI_Pcontrol(1, "setup");
  MPI_Recv_init(in, 100, MPI_DOUBLE, 1 - rank, 0, MPI_COMM_WORLD, &pair[0]);
  MPI_Send_init(out, 37, MPI_DOUBLE, 1 - rank, 0, MPI_COMM_WORLD, &pair[1]);
  MPI_Send_init(out, 5, MPI_DOUBLE, 1 - rank, 1, MPI_COMM_WORLD, &never_started);
  MPI_Pcontrol(-1, "setup");

  MPI_Pcontrol(1, "solve");
  for (int step = 0; step < 11; step++) {
    out[0] = step + rank;
    if (step < 7) {
      MPI_Startall(2, pair);
    } else {
      MPI_Start(&pair[0]);
      MPI_Start(&pair[1]);
    }
    MPI_Waitall(2, pair, MPI_STATUSES_IGNORE);
    sum += in[0];
  }
  MPI_Wait(&pair[1], MPI_STATUS_IGNORE);  // inactive: returns at once
  MPI_Pcontrol(-1, "solve");

  MPI_Request_free(&pair[0]);
  MPI_Request_free(&pair[1]);
  MPI_Request_free(&never_started);
  printf("rank %d: sum %.0f.\n", rank, sum);
  return MPI_Finalize();
}
