// One-sided targets are world ranks; Put and Accumulate are traffic, and Get is not.
// stdout: rank 0 read 8.
// stdout: rank 1 holds 8 and 2.
// expect: call=MPI_Put rank=0 peer=1 count=1 bytes=36
// expect: call=MPI_Accumulate rank=0 peer=1 count=3 bytes=60
// expect: call=MPI_Get rank=0 peer=1 count=1 bytes=28
// expect: call=MPI_Rput rank=0 peer=1 count=1 bytes=12
// expect: call=MPI_Win_fence count=8
// expect: call=traffic rank=0 peer=1 count=5 bytes=108
// expect: call=traffic count=5
#include <mpi.h>
#include <stdio.h>

enum { TARGET = 0 };  // world rank 1

int main(int argc, char **argv) {
  int rank, *exposed, twos[9] = {2, 2, 2, 2, 2, 2, 2, 2, 2}, fetched[7];
  MPI_Comm reversed;
  MPI_Win window;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_split(MPI_COMM_WORLD, 0, -rank, &reversed);
  MPI_Win_allocate(32 * sizeof(int), sizeof(int), MPI_INFO_NULL, reversed, &exposed, &window);
  MPI_Comm_free(&reversed);

  MPI_Win_fence(0, window);
  if (rank == 0) MPI_Put(twos, 9, MPI_INT, TARGET, 0, 9, MPI_INT, window);
  MPI_Win_fence(0, window);
  if (rank == 0)
    for (int i = 0; i < 3; i++) MPI_Accumulate(twos, 5, MPI_INT, TARGET, 0, 5, MPI_INT, MPI_SUM, window);
  MPI_Win_fence(0, window);
  if (rank == 0) MPI_Get(fetched, 7, MPI_INT, TARGET, 0, 7, MPI_INT, window);
  MPI_Win_fence(MPI_MODE_NOSUCCEED, window);

  if (rank == 0) {
    MPI_Request request;
    MPI_Win_lock(MPI_LOCK_EXCLUSIVE, TARGET, 0, window);
    MPI_Rput(twos, 3, MPI_INT, TARGET, 20, 3, MPI_INT, window, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Win_unlock(TARGET, window);
    printf("rank 0 read %d.\n", fetched[0]);
  }
  MPI_Barrier(MPI_COMM_WORLD);
  if (rank == 1) {
    MPI_Win_lock(MPI_LOCK_SHARED, TARGET, 0, window);
    printf("rank 1 holds %d and %d.\n", exposed[0], exposed[22]);
    MPI_Win_unlock(TARGET, window);
  }
  MPI_Win_free(&window);
  return MPI_Finalize();
}
