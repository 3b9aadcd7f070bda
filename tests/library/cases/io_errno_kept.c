// A failed I/O call keeps its errno and counts with 0 bytes; a successful one leaves errno alone.
// stdout: rank 0: missing 1, read-only 1, closed 1, untouched 1.
// stdout: rank 1: missing 1, read-only 1, closed 1, untouched 1.
// expect: call=write rank=0 count=2 bytes=64
// expect: call=pread rank=0 count=1 bytes=64
#include <errno.h>
#include <fcntl.h>
#include <mpi.h>
#include <stdio.h>
#include <unistd.h>

int main(int argc, char **argv) {
  int rank;
  char path[32], data[64] = {0};
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  snprintf(path, sizeof path, "data.%d", rank);

  int missing = open(path, O_RDONLY) == -1 && errno == ENOENT;

  errno = EDOM;
  int writer = open(path, O_CREAT | O_WRONLY, 0600), reader = open(path, O_RDONLY);
  int untouched = write(writer, data, 64) == 64 && pread(reader, data, 64, 0) == 64 && errno == EDOM;

  int read_only = write(reader, data, 32) == -1 && errno == EBADF;
  close(reader);
  close(writer);
  int closed = read(-1, data, 8) == -1 && errno == EBADF && close(1 << 24) == -1 && errno == EBADF;

  printf("rank %d: missing %d, read-only %d, closed %d, untouched %d.\n", rank, missing, read_only, closed, untouched);
  return MPI_Finalize();
}
