/* Two regions of fixed length and a very short one. The argument is the length of `physics`, in milliseconds. */
#include <mpi.h>
#include <stdlib.h>
#include <time.h>

static void phase(const char *name, long milliseconds) {
  struct timespec length = {milliseconds / 1000, milliseconds % 1000 * 1000000};
  MPI_Pcontrol(1, name);
  nanosleep(&length, NULL);
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Pcontrol(-1, name);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  phase("setup", 0);
  phase("physics", strtol(argv[1], NULL, 10));
  phase("output", 1000);
  return MPI_Finalize();
}
