// A thread is cancelled in the same calls as without the profiler, and leaves its stream usable. Its stack is small.
// ranks: 1
// flags: -pthread
// unchanged: stdout
// stdout: cancelled in step 6
// stdout: still step 6, lock 0
// expect: call=fputs count=2 bytes=8
// expect: call=rename,unlink,ftruncate count=1
#define _GNU_SOURCE
#include <limits.h>
#include <mpi.h>
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

static FILE *file;
static volatile int step;
static const char *volatile word = "word";

/* Only the last step is a cancellation point. */
static void *work(void *unused) {
  int rank;
  pthread_cancel(pthread_self());
  step = 1, fputs(word, file);
  step = 2, MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  step = 3, rename("first", "second");
  step = 4, unlink("second");
  step = 5, rank = ftruncate(fileno(file), 0);
  step = 6, fflush(file);
  step = 7;
  return unused;
}

static void *scan(void *unused) {
  char room[8];
  pthread_cancel(pthread_self());
  step = fscanf(file, "%7s", room);
  return unused;
}

int main(int argc, char **argv) {
  int provided;
  pthread_t thread;
  pthread_attr_t small;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_SERIALIZED, &provided);
  file = fopen("first", "w");
  pthread_attr_init(&small);
  pthread_attr_setstacksize(&small, PTHREAD_STACK_MIN + (32 << 10));
  if (pthread_create(&thread, &small, work, NULL) != 0) return 1;
  pthread_join(thread, NULL);
  printf("cancelled in step %d\n", step);
  fputs(word, file);
  printf("at %ld\n", ftell(file));
  file = fopen("/proc/self/exe", "r");
  if (pthread_create(&thread, &small, scan, NULL) != 0) return 1;
  pthread_join(thread, NULL);
  printf("still step %d, lock %d\n", step, ftrylockfile(file));
  return MPI_Finalize();
}
