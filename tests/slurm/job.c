/* job MODE [SECONDS]: sleeps and reduces for that long, and then ends as MODE says. The last rank is the one that
 * misbehaves. */
#include <mpi.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { ROUNDS_PER_S = 5, BLOCK_BYTES = 8 << 20, MOST_BLOCKS = 40 };

static void grow(void) {
  static char *volatile blocks[MOST_BLOCKS];
  for (int at = 0; at < MOST_BLOCKS; at++) {
    if (!(blocks[at] = malloc(BLOCK_BYTES))) break;
    memset(blocks[at], 1, BLOCK_BYTES);
  }
}

static void misbehave(const char *mode) {
  if (strcmp(mode, "abort") == 0) MPI_Abort(MPI_COMM_WORLD, 7);
  if (strcmp(mode, "kill") == 0) raise(SIGKILL);
  if (strcmp(mode, "grow") == 0) grow();
  for (;;) pause();
}

int main(int argc, char **argv) {
  int rank, ranks, sum = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  int seconds = argc > 2 ? (int)strtol(argv[2], NULL, 10) : 1, own = rank + 1;
  for (int round = 0; round < seconds * ROUNDS_PER_S; round++) {
    usleep(1000000 / ROUNDS_PER_S);
    MPI_Allreduce(&own, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  }
  if (rank == 0) printf("sum %d\n", sum);
  fflush(stdout);
  int is_well = strcmp(argv[1], "ok") == 0 || strcmp(argv[1], "fail") == 0;
  if (!is_well && rank == ranks - 1) misbehave(argv[1]);
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Finalize();
  return strcmp(argv[1], "fail") == 0 ? 3 : 0;
}
