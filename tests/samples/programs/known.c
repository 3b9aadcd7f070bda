/* Functions with known CPU times. Rank 1 has more to do in one of them. */
#include <mpi.h>

#include "burn.h"

__attribute__((noinline)) static void light(void) { BURN("light", 0.1); /* at: light */ }
__attribute__((noinline)) void heavy(void) { BURN("heavy", 0.3); /* at: heavy */ }
__attribute__((noinline)) static void uneven(int rank) { BURN("uneven", rank ? 0.4 : 0.1); /* at: uneven */ }

int main(int argc, char **argv) {
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  light();
  heavy();
  uneven(rank);
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Finalize();
}
