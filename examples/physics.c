/* Uneven physics, as in CAM. Dynamics costs the same in every column of air, but sunlit columns need radiation too.
 * Dealt out in blocks, the sunlit ones fall to the last ranks; dealt out in turn, they fall to all alike. */
#include <math.h>

#include "example.h"

enum layout { BLOCKS, CYCLIC };
static const char *const LAYOUTS[] = {"blocks", "cyclic", NULL};

enum { COLUMNS_A_RANK = 512, LEVELS = 32, SUBSTEPS = 20, NIGHT_BANDS = 2, DAY_BANDS = 48 };

static void dynamics(double *column) {
  for (int substep = 0; substep < SUBSTEPS; substep++)
    for (int level = 1; level < LEVELS; level++) column[level] += 0.01 * (column[level - 1] - column[level]);
  add_flops(3.0 * SUBSTEPS * (LEVELS - 1));
}

static void radiation(double *column, int bands) {
  for (int band = 1; band <= bands; band++)
    for (int level = 0; level < LEVELS; level++) column[level] += 1e-3 * exp(-(level + column[level]) / (8 * band));
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  struct arguments arguments = start_arguments(argv, "physics [blocks|cyclic [STEPS]]");
  enum layout layout = next_word(&arguments, "layout", LAYOUTS);
  int steps = next_number(&arguments, "STEPS", 300, 1000000000);
  end_arguments(&arguments);

  long rank = world_rank();
  long ranks = world_size();
  long first_sunlit = ranks * COLUMNS_A_RANK * 3 / 4;
  double *air = allocate((size_t)COLUMNS_A_RANK * LEVELS);
  for (int step = 0; step < steps; step++) {
    region_begin("dynamics");
    for (long i = 0; i < COLUMNS_A_RANK; i++) dynamics(&air[i * LEVELS]);
    MPI_Barrier(MPI_COMM_WORLD);
    region_end("dynamics");

    region_begin("physics");
    for (long i = 0; i < COLUMNS_A_RANK; i++) {
      long longitude = layout == BLOCKS ? rank * COLUMNS_A_RANK + i : i * ranks + rank;
      radiation(&air[i * LEVELS], longitude >= first_sunlit ? DAY_BANDS : NIGHT_BANDS);
    }
    MPI_Barrier(MPI_COMM_WORLD);
    region_end("physics");
  }

  double warmth = 0;
  for (int i = 0; i < COLUMNS_A_RANK * LEVELS; i++) warmth += air[i];
  MPI_Allreduce(MPI_IN_PLACE, &warmth, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  if (rank == 0) printf("warmth after %d steps: %.9e\n", steps, warmth);
  free(air);
  MPI_Finalize();
  return 0;
}
