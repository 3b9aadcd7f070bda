/* The job of `ipm doctor`. With an argument, all ranks but the first turn IPM off, as on nodes that lack it. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static int is_first_rank(void) {
  static const char *const names[] = {"PMIX_RANK", "PMI_RANK", "OMPI_COMM_WORLD_RANK", "SLURM_PROCID"};
  for (size_t at = 0; at < sizeof names / sizeof *names; at++) {
    const char *rank = getenv(names[at]);
    if (rank) return strcmp(rank, "0") == 0;
  }
  return 1;
}

static void work_for_samples(void) {
  volatile double sum = 0;
  for (clock_t start = clock(); clock() - start < CLOCKS_PER_SEC / 5;)
    for (int step = 0; step < 100000; step++) sum += step;
  (void)sum;
}

int main(int argc, char **argv) {
  int one = 1, ranks, rank;
  if (argc > 1 && !is_first_rank()) setenv("IPM_DISABLE", "yes", 1);
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Allreduce(&one, &ranks, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  work_for_samples();
  if (rank == 0) printf("ipm-doctor ranks %d\n", ranks);
  return MPI_Finalize();
}
