// A thread that goes on writing before, during and after MPI_Finalize harms neither the job nor the profile.
// flags: -pthread
// stdout: rank 0: 0 writes failed.
// stdout: rank 1: 0 writes failed.
// expect: call=MPI_Barrier count=2
// expect: call=pwrite rank=0 count=1000..
// expect: call=pwrite rank=1 count=1000..
#include <fcntl.h>
#include <mpi.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

static atomic_int writes, failures, stop;

static void *keep_writing(void *path) {
  static char data[4096];
  int fd = open(path, O_CREAT | O_WRONLY, 0600);
  for (; !stop; writes++) {
    ssize_t length = 1 + writes % sizeof data;  // new sizes make new rows
    failures += pwrite(fd, data, length, 0) != length;
  }
  close(fd);
  return NULL;
}

static void await_writes(int more) {
  for (int goal = writes + more; writes < goal;) usleep(1000);
}

int main(int argc, char **argv) {
  int rank, provided;
  char path[32];
  pthread_t writer;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  snprintf(path, sizeof path, "log.%d", rank);
  pthread_create(&writer, NULL, keep_writing, path);
  await_writes(1000);
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Finalize();
  await_writes(1000);
  stop = 1;
  pthread_join(writer, NULL);
  printf("rank %d: %d writes failed.\n", rank, failures);
  return 0;
}
