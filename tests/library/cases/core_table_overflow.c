// After 300,000 distinct sizes, totals and traffic stay exact, also for calls and regions that come later.
// stdout: sum 125250.
// expect: call=MPI_Bcast rank=0 region=flood count=300000 bytes=45000150000
// expect: call=MPI_Bcast rank=1 region=flood count=300000 bytes=45000150000
// expect: call=MPI_Send rank=0 region=after count=500 bytes=501000
// expect: call=MPI_Irecv rank=1 region=after count=500 bytes=501000
// expect: call=MPI_Barrier region=ipm_noregion count=2
// expect: call=traffic rank=0 region=after peer=1 count=500 bytes=501000
#include <mpi.h>
#include <stdio.h>

enum { SIZES = 300000, MESSAGES = 500 };

int main(int argc, char **argv) {
  static char bytes[SIZES];
  int rank, data[MESSAGES] = {0}, sum = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  MPI_Pcontrol(1, "flood");
  for (int size = 1; size <= SIZES; size++) MPI_Bcast(bytes, size, MPI_BYTE, 0, MPI_COMM_SELF);
  MPI_Pcontrol(-1, "flood");

  MPI_Pcontrol(1, "after");
  for (int count = 1; count <= MESSAGES; count++) {
    if (rank == 0) {
      data[0] = count;
      MPI_Send(data, count, MPI_INT, 1, 0, MPI_COMM_WORLD);
    } else {
      MPI_Request request;
      MPI_Irecv(data, MESSAGES, MPI_INT, 0, 0, MPI_COMM_WORLD, &request);
      MPI_Wait(&request, MPI_STATUS_IGNORE);
      sum += data[0];
    }
  }
  MPI_Pcontrol(-1, "after");

  MPI_Barrier(MPI_COMM_WORLD);
  if (rank == 1) printf("sum %d.\n", sum);
  return MPI_Finalize();
}
