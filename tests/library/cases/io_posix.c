// POSIX calls have the bytes really moved: short reads and the end of the file included.
// stdout: rank 1: wrote 3053, read 3053, tail 53, mode 640.
// expect: call=open rank=0 count=2 bytes=0
// expect: call=write rank=0 peer=-1 count=3 bytes=3003
// expect: call=writev rank=0 count=1 bytes=50
// expect: call=read rank=0 count=3 bytes=3053
// expect: call=pread rank=0 count=1 bytes=53
// expect: call=fsync rank=0 count=1 bytes=0
// expect: call=close rank=0 count=2 bytes=0
#include <fcntl.h>
#include <mpi.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

int main(int argc, char **argv) {
  int rank;
  char path[32], data[2048] = {0};
  long written = 0, got = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  snprintf(path, sizeof path, "data.%d", rank);
  umask(0);

  int fd = open(path, O_CREAT | O_WRONLY, 0640);
  for (int i = 0; i < 3; i++) written += write(fd, data, 1001);
  struct iovec pieces[2] = {{data, 20}, {data, 30}};
  written += writev(fd, pieces, 2);
  fsync(fd);
  close(fd);

  fd = open(path, O_RDONLY);
  for (long n; (n = read(fd, data, sizeof data)) > 0;) got += n;  // 2048, 1005, 0
  long tail = pread(fd, data, sizeof data, 3000);
  struct stat info;
  fstat(fd, &info);
  close(fd);

  printf("rank %d: wrote %ld, read %ld, tail %ld, mode %o.\n", rank, written, got, tail, info.st_mode & 0777);
  return MPI_Finalize();
}
