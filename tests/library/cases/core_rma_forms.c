// Every one-sided call, on a window whose ranks are reversed. A call that only fetches is no traffic.
// expect: call=MPI_Put rank=0 peer=-2 count=1 bytes=0
// expect: call=MPI_Put,MPI_Get,MPI_Accumulate rank=0 peer=1 count=1 bytes=8
// expect: call=MPI_Rput,MPI_Rget,MPI_Raccumulate,MPI_Rget_accumulate rank=0 peer=1 count=1 bytes=12
// expect: call=MPI_Get_accumulate rank=0 peer=1 count=2 bytes=36
// expect: call=MPI_Fetch_and_op rank=0 peer=1 count=2 bytes=8
// expect: call=MPI_Compare_and_swap rank=0 peer=1 count=1 bytes=4
// expect: call=MPI_Win_lock,MPI_Win_flush,MPI_Win_unlock rank=0 peer=1 count=1 bytes=0
// expect: call=traffic rank=0 peer=1 count=8 bytes=76
// expect: call=traffic count=8
// expect: call=MPI_Waitall bytes=0 count=1
#include <mpi.h>
#include <stddef.h>

static void access_window(MPI_Win win) {
  static int out[8], in[7][8];
  MPI_Request requests[4];
  MPI_Status statuses[4];
  MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, win);
  MPI_Put(out, 2, MPI_INT, MPI_PROC_NULL, 0, 2, MPI_INT, win);
  MPI_Put(out, 2, MPI_INT, 0, 0, 2, MPI_INT, win);
  MPI_Get(in[0], 2, MPI_INT, 0, 8, 2, MPI_INT, win);
  MPI_Accumulate(out, 2, MPI_INT, 0, 16, 2, MPI_INT, MPI_SUM, win);
  MPI_Rput(out, 3, MPI_INT, 0, 24, 3, MPI_INT, win, &requests[0]);
  MPI_Rget(in[1], 3, MPI_INT, 0, 8, 3, MPI_INT, win, &requests[1]);
  MPI_Raccumulate(out, 3, MPI_INT, 0, 16, 3, MPI_INT, MPI_SUM, win, &requests[2]);
  MPI_Rget_accumulate(out, 3, MPI_INT, in[2], 3, MPI_INT, 0, 16, 3, MPI_INT, MPI_SUM, win, &requests[3]);
  MPI_Waitall(4, requests, statuses);
  MPI_Get_accumulate(out, 4, MPI_INT, in[3], 4, MPI_INT, 0, 16, 4, MPI_INT, MPI_SUM, win);
  MPI_Get_accumulate(NULL, 0, MPI_INT, in[4], 5, MPI_INT, 0, 16, 5, MPI_INT, MPI_NO_OP, win);
  MPI_Fetch_and_op(out, in[5], MPI_INT, 0, 16, MPI_SUM, win);
  MPI_Fetch_and_op(NULL, in[5] + 1, MPI_INT, 0, 16, MPI_NO_OP, win);
  MPI_Compare_and_swap(out, out + 1, in[6], MPI_INT, 0, 32, win);
  MPI_Win_flush(0, win);
  MPI_Win_unlock(0, win);
}

int main(int argc, char **argv) {
  int rank, *memory;
  MPI_Comm reversed;
  MPI_Win win;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Win_allocate(256, sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, &memory, &win);
  MPI_Win_free(&win);
  MPI_Comm_split(MPI_COMM_WORLD, 0, -rank, &reversed);
  MPI_Win_allocate(256, sizeof(int), MPI_INFO_NULL, reversed, &memory, &win);
  MPI_Comm_free(&reversed);
  if (rank == 0) access_window(win);
  MPI_Win_free(&win);
  return MPI_Finalize();
}
