// A forked child and a shell command keep their exit status, add nothing to the rank's rows and leave no profile.
// stdout: rank 0: child 5, shell 6.
// stdout: rank 1: child 5, shell 6.
// expect: call=MPI_Allreduce count=4 bytes=16
// expect: call=write rank=0 count=2 bytes=30
// expect: call=write count=4 bytes=60
#include <fcntl.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int argc, char **argv) {
  int rank, one = 1, sum, child_status;
  char path[32], data[1000] = {0};
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  snprintf(path, sizeof path, "data.%d", rank);
  int fd = open(path, O_CREAT | O_WRONLY, 0600);
  if (write(fd, data, 10) != 10) return 1;
  MPI_Allreduce(&one, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);

  pid_t child = fork();
  if (child == 0) exit(write(fd, data, 1000) == 1000 ? 5 : 1);  // exit, unlike _exit, runs the handlers
  waitpid(child, &child_status, 0);
  int shell_status = system("echo from the shell >> shell.txt && cat shell.txt > /dev/null && exit 6");

  if (write(fd, data, 20) != 20) return 1;
  close(fd);
  MPI_Allreduce(&one, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  printf("rank %d: child %d, shell %d.\n", rank, WEXITSTATUS(child_status), WEXITSTATUS(shell_status));
  return MPI_Finalize();
}
