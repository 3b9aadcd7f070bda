// MPI-IO has the bytes really moved; the POSIX and MPI calls beneath it are not the program's.
// stdout: rank 0: first 1, last 2.
// expect: call=MPI_File_open count=4
// expect: call=MPI_File_write_at_all count=2 bytes=2008
// expect: call=MPI_File_write_at rank=1 count=1 bytes=36
// expect: call=MPI_File_read_at rank=0 count=1 bytes=2044
// expect: call=MPI_File_close count=4
// expect: call=MPI_Allreduce count=0
// expect: call=MPI_Bcast count=0
// expect: call=open count=0
// expect: call=pwrite count=0
// expect: call=traffic count=0
// expect: bytes=4088
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv) {
  int rank, data[1000];
  MPI_File file;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (int i = 0; i < 1000; i++) data[i] = rank + 1;

  MPI_File_open(MPI_COMM_WORLD, "data", MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL, &file);
  MPI_File_write_at_all(file, 1004 * rank, data, 251, MPI_INT, MPI_STATUS_IGNORE);
  if (rank == 1) MPI_File_write_at(file, 2008, data, 9, MPI_INT, MPI_STATUS_IGNORE);
  MPI_File_close(&file);

  MPI_File_open(MPI_COMM_WORLD, "data", MPI_MODE_RDONLY, MPI_INFO_NULL, &file);
  if (rank == 0) {
    data[0] = 0;
    MPI_File_read_at(file, 0, data, 1000, MPI_INT, MPI_STATUS_IGNORE);  // the file holds only 511
    printf("rank 0: first %d, last %d.\n", data[0], data[510]);
  }
  MPI_File_close(&file);
  return MPI_Finalize();
}
