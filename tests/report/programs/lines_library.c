#include <mpi.h>

void exchange(void);
int reduced;

static __attribute__((noinline)) void hidden(void);

void exchange(void) {
  MPI_Bcast(&reduced, 1, MPI_INT, 0, MPI_COMM_WORLD); /* at: bcast */
  hidden();
  reduced++;
}

/* It follows an exported function, which must not lend it its name once the library is stripped. */
static void hidden(void) {
  MPI_Allreduce(MPI_IN_PLACE, &reduced, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  reduced++;
}
