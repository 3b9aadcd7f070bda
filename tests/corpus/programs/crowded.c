/* crowded THREADS: two balanced ranks, each with so many further threads that spin. */
#include <mpi.h>
#include <pthread.h>
#include <stdlib.h>

enum { STEPS = 60, WORK = 1000000 };

static void *spin(void *unused) {
  for (volatile int forever = 1; forever;) continue;
  return unused;
}

int main(int argc, char **argv) {
  int level, rank, received;
  if (argc != 2) return 2;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &level);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (long left = strtol(argv[1], NULL, 10); left > 0; left--) {
    pthread_t thread;
    pthread_create(&thread, NULL, spin, NULL);
  }
  for (int step = 0; step < STEPS; step++) {
    for (volatile int i = 0; i < WORK; i++) continue;
    MPI_Sendrecv(&rank, 1, MPI_INT, 1 - rank, 0, &received, 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }
  MPI_Finalize();
  return 0;
}
