/* One helper, called from two functions. */
#include <mpi.h>

static void total(void) {
  int value = 1;
  MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);  // at: allreduce
}

static void often(void) {
  for (int step = 0; step < 100; step++) {
    total();  // at: often
  }
}

static void seldom(void) {
  for (int step = 0; step < 7; step++) {
    total();  // at: seldom
  }
}

#define TWICE(call) ((call), (call))

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  often();   // at: first
  seldom();  // at: second
  TWICE(MPI_Barrier(MPI_COMM_WORLD));
  MPI_Finalize();
}
