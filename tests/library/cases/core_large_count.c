// The large-count calls of MPI 4 have their base names, and 64-bit counts and count arrays.
// only: mpich
// stdout: rank 1: received 1, alltoallv 1 2.
// expect: call=MPI_Send rank=0 peer=1 count=2 bytes=144
// expect: call=MPI_Send rank=0 peer=-2 count=1 bytes=0
// expect: call=MPI_Recv rank=1 peer=0 count=2 bytes=144
// expect: call=MPI_Bcast rank=1 count=1 bytes=3000000001
// expect: call=MPI_Alltoallv rank=0 count=1 bytes=28
// expect: call=MPI_Alltoallv rank=1 count=1 bytes=32
// expect: call=MPI_File_write_at count=2 bytes=168
// expect: call=MPI_Send_c count=0
// expect: call=traffic rank=0 peer=1 count=2 bytes=144
#include <mpi.h>
#include <stdio.h>
#include <sys/mman.h>

int main(int argc, char **argv) {
  const MPI_Count huge = 3000000001;
  int rank, mine[32], received[32] = {0}, swapped[16];
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (int i = 0; i < 32; i++) mine[i] = rank + 1;
  void *untouched = mmap(NULL, huge, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);

  if (rank == 0) {
    MPI_Send(mine, 7, MPI_INT, 1, 0, MPI_COMM_WORLD);
    MPI_Send_c(mine, 29, MPI_INT, 1, 0, MPI_COMM_WORLD);
    MPI_Send_c(untouched, huge, MPI_BYTE, MPI_PROC_NULL, 0, MPI_COMM_WORLD);
  } else {
    for (int i = 0; i < 2; i++) MPI_Recv_c(received, 32, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Bcast_c(untouched, huge, MPI_BYTE, 0, MPI_COMM_SELF);
  }

  MPI_Count counts[2][2] = {{2, 5}, {5, 3}};
  MPI_Aint offsets[2] = {0, 8};
  MPI_Alltoallv_c(mine, counts[rank], offsets, MPI_INT, swapped, counts[rank], offsets, MPI_INT, MPI_COMM_WORLD);

  MPI_File file;
  MPI_File_open(MPI_COMM_WORLD, "data", MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL, &file);
  MPI_File_write_at_c(file, 100 * rank, mine, 21, MPI_INT, MPI_STATUS_IGNORE);
  MPI_File_close(&file);

  printf("rank %d: received %d, alltoallv %d %d.\n", rank, received[28], swapped[0], swapped[8]);
  return MPI_Finalize();
}
