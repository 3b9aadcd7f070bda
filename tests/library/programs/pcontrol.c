/* Each argument is RANK,LEVEL[,LABEL[,LABEL]] for MPI_Pcontrol, where the rank may be *; or `barrier`; or `sleep`,
 * which lasts over twice as long as the run so far. */
#include <mpi.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void control(char *step, int rank) {
  const char *who = strsep(&step, ","), *level = strsep(&step, ","), *label = strsep(&step, ",");
  if (*who == '*' || strtol(who, NULL, 10) == rank) MPI_Pcontrol((int)strtol(level, NULL, 10), label, step);
}

int main(int argc, char **argv) {
  int rank;
  MPI_Init(NULL, NULL);
  double start = MPI_Wtime();
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (int at = 1; at < argc; at++) {
    if (strcmp(argv[at], "barrier") == 0)
      MPI_Barrier(MPI_COMM_WORLD);
    else if (strcmp(argv[at], "sleep") == 0)
      usleep((useconds_t)(2e6 * (MPI_Wtime() - start)) + 200000);
    else
      control(argv[at], rank);
  }
  return MPI_Finalize();
}
