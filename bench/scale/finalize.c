/* finalize ROWS: fills that many rows on each rank. Rank 0 prints for how many milliseconds the job was in its
 * end: from the last barrier until it leaves MPI_Finalize. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static double now_ms(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

int main(int argc, char **argv) {
  static char data[1 << 20];
  int rank;
  long rows = argc > 1 ? strtol(argv[1], NULL, 10) : 0;
  if (rows < 1 || rows > (long)sizeof data) return 2;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (int size = 0; size < rows; size++) MPI_Bcast(data, size, MPI_BYTE, 0, MPI_COMM_SELF);
  MPI_Barrier(MPI_COMM_WORLD);
  double start = now_ms();
  MPI_Finalize();
  if (rank == 0) printf("%f\n", now_ms() - start);
}
