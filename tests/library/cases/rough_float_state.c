// The profiler's own arithmetic raises no flag and trips no trap of the program's, and keeps its rounding.
// flags: -D_GNU_SOURCE= -lm
// ranks: 1
// stdout: flags 0, still upward 1
// expect: call=MPI_Comm_size count=20
#include <fenv.h>
#include <mpi.h>
#include <stdio.h>
#include <unistd.h>

__attribute__((weak)) void ipm_add_flops(double flops);

/* This runs just before the profile is written. */
static int set_traps(MPI_Comm comm, int key, void *value, void *extra) {
  (void)comm, (void)key, (void)value, (void)extra;
#ifdef OPEN_MPI /* MPICH's own end is inexact */
  feenableexcept(FE_ALL_EXCEPT);
#endif
  return MPI_SUCCESS;
}

int main(int argc, char **argv) {
  int size, key;
  MPI_Init(&argc, &argv);
  MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, set_traps, &key, NULL);
  MPI_Comm_set_attr(MPI_COMM_SELF, key, NULL);
  fesetround(FE_UPWARD);
  feclearexcept(FE_ALL_EXCEPT);
  for (int step = 0; step < 20; step++) {  // long enough for the timeline's bins to widen
    MPI_Pcontrol(1, "step");
    ipm_add_flops(step ? 0.1 : 1e9);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    usleep(5000);
    MPI_Pcontrol(-1, "step");
  }
  int flags = fetestexcept(FE_ALL_EXCEPT);
  MPI_Finalize();
  printf("flags %d, still upward %d\n", flags, fegetround() == FE_UPWARD);
  return 0;
}
