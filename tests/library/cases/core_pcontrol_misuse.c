// Unmatched, crossed and unclosed regions, and arguments that are no labels, cost no calls and no crash.
// stdout: 6 barriers.
// expect: call=MPI_Barrier rank=0 count=6
// expect: call=MPI_Barrier rank=1 count=6
// expect: call=MPI_Barrier region=left_open count=2
#include <mpi.h>
#include <stdio.h>

static int barriers;

static void barrier(void) { barriers += MPI_Barrier(MPI_COMM_WORLD) == MPI_SUCCESS; }

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Pcontrol(-1, "never_entered");
  barrier();

  MPI_Pcontrol(1, "first");
  MPI_Pcontrol(1, "second");
  barrier();
  MPI_Pcontrol(-1, "first");
  barrier();
  MPI_Pcontrol(-1, "second");

  MPI_Pcontrol(2);  // the standard's "flush"
  MPI_Pcontrol(77, 3.5);
  barrier();
  MPI_Pcontrol(1, NULL);
  MPI_Pcontrol(1, 42L);  // what a bare call may find in its unused argument register
  MPI_Pcontrol(-1, 42L);
  barrier();

  MPI_Pcontrol(1, "left_open");
  barrier();
  printf("%d barriers.\n", barriers);
  return MPI_Finalize();
}
