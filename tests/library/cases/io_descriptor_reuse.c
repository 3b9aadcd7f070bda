// Only regular files count, though one descriptor number is in turn a file, a pipe, a socket and a device.
// stdout: rank 1: 111 bytes to the file, 7000 elsewhere, /proc read: yes.
// expect: call=write rank=0 count=3 bytes=111
// expect: call=write rank=1 count=3 bytes=111
// expect: call=read count=0
#include <fcntl.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

int main(int argc, char **argv) {
  int rank, pipe_ends[2], socket_ends[2];
  char path[] = "data.XXXXXX", data[4000] = {0};
  int fd = mkstemp(path);  // opened before MPI starts
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (pipe(pipe_ends) != 0 || socketpair(AF_UNIX, SOCK_STREAM, 0, socket_ends) != 0) return 1;

  int copy = dup(fd);
  long to_file = write(fd, data, 1);
  to_file += write(copy, data, 10);

  dup2(pipe_ends[1], fd);
  long elsewhere = write(fd, data, 1000);
  if (read(pipe_ends[0], data, 1000) != 1000) return 1;

  dup2(socket_ends[0], fd);
  elsewhere += write(fd, data, 2000);

  dup2(copy, fd);
  to_file += write(fd, data, 100);
  close(copy);
  close(fd);

  fd = open("/dev/null", O_WRONLY);
  elsewhere += write(fd, data, 4000);
  close(fd);

  fd = open("/proc/self/status", O_RDONLY);  // fstat calls this a regular file
  long from_proc = read(fd, data, sizeof data);
  close(fd);

  printf("rank %d: %ld bytes to the file, %ld elsewhere, /proc read: %s.\n", rank, to_file, elsewhere,
         from_proc > 0 ? "yes" : "no");
  return MPI_Finalize();
}
