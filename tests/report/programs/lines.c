#include <mpi.h>

void exchange(void);

static inline __attribute__((always_inline)) void inlined(void) { MPI_Barrier(MPI_COMM_WORLD); /* at: barrier */ }

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  inlined();
  inlined();
  exchange(); /* at: exchange */
  MPI_Finalize();
  return 0;
}
