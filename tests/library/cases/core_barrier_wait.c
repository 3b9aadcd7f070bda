// The early rank's wait lands in its barrier; the late rank's sleep lands in no call.
// stdout: expect: rank=0 region=imbalanced
// expect: call=MPI_Barrier rank=1 region=imbalanced count=1 seconds=0.49..
// expect: call=MPI_Barrier rank=0 region=imbalanced count=1
// expect: call=region rank=0 region=imbalanced calc_s=0.49..
#include <mpi.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

/* Its next MPI call that makes progress is the barrier, so the other rank's send ends only once it is in there. */
static void be_early(void) {
  MPI_Request request;
  MPI_Irecv(NULL, 0, MPI_BYTE, 0, 0, MPI_COMM_WORLD, &request);
  mkdir("posted", 0700);
  MPI_Pcontrol(1, "imbalanced");
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Pcontrol(-1, "imbalanced");
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static void be_late(void) {
  while (access("posted", F_OK) != 0) usleep(1000);
  MPI_Ssend(NULL, 0, MPI_BYTE, 1, 0, MPI_COMM_WORLD);
  MPI_Pcontrol(1, "imbalanced");
  usleep(500 * 1000);
  double start = MPI_Wtime();
  MPI_Barrier(MPI_COMM_WORLD);
  double seconds = MPI_Wtime() - start;
  MPI_Pcontrol(-1, "imbalanced");
  printf("expect: rank=0 region=imbalanced seconds=0..%f\n", 1.05 * seconds + 1e-5);
}

int main(int argc, char **argv) {
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank == 0) be_late();
  if (rank == 1) be_early();
  return MPI_Finalize();
}
