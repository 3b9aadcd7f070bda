/* Transposes, as in GYRO and PSTSWM. A cube is dealt out in pencils over a grid of ranks; an Alltoall along the grid's
 * rows, and one along its columns, bring each of the other two axes into one rank's memory, and two more go back. */
#include "example.h"

struct pencil {
  int n;
  size_t count;
  double *values, *packed;
};

/* A running sum along the axis that is local: the stand-in for a transform. */
static void transform(struct pencil *pencil) {
  region_begin("transform");
  for (size_t line = 0; line < pencil->count; line += pencil->n)
    for (size_t i = line + 1; i < line + pencil->n; i++) pencil->values[i] += pencil->values[i - 1];
  size_t lines = pencil->count / pencil->n;
  add_flops((double)(pencil->count - lines));
  region_end("transform");
}

/* Swaps the local, fastest axis with one that is spread over `comm`, and whose local part has this stride. */
static void transpose(struct pencil *pencil, const char *region, MPI_Comm comm, size_t stride) {
  int ranks = 0;
  MPI_Comm_size(comm, &ranks);
  size_t n = pencil->n;
  size_t part = n / ranks;
  size_t block = pencil->count / ranks;
  size_t lines = pencil->count / n;

  region_begin(region);
  for (size_t line = 0; line < lines; line++) {
    size_t along = line / stride % part;
    size_t first_line = line - along * stride;
    for (size_t to = 0; to < (size_t)ranks; to++)
      for (size_t i = 0; i < part; i++)
        pencil->packed[to * block + (first_line + i * stride) * part + along] =
            pencil->values[line * n + to * part + i];
  }
  MPI_Alltoall(pencil->packed, (int)block, MPI_DOUBLE, pencil->values, (int)block, MPI_DOUBLE, comm);
  for (size_t from = 0; from < (size_t)ranks; from++)
    for (size_t line = 0; line < lines; line++)
      memcpy(&pencil->packed[line * n + from * part], &pencil->values[from * block + line * part],
             part * sizeof(double));
  region_end(region);

  double *unpacked = pencil->packed;
  pencil->packed = pencil->values;
  pencil->values = unpacked;
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  struct arguments arguments = start_arguments(argv, "transpose [SIDE [STEPS]]");
  int n = next_number(&arguments, "SIDE", 96, 1200);
  int steps = next_number(&arguments, "STEPS", 100, 1000000000);
  end_arguments(&arguments);
  int shape[2] = {0, 0};
  MPI_Dims_create(world_size(), 2, shape);
  int columns = shape[0];
  int rows = shape[1];
  if (n % rows || n % columns) refuse(&arguments, "a SIDE of %d does not divide over %d x %d ranks", n, rows, columns);

  int rank = world_rank();
  MPI_Comm row = MPI_COMM_NULL;
  MPI_Comm column = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, rank / columns, rank, &row);
  MPI_Comm_split(MPI_COMM_WORLD, rank % columns, rank, &column);
  struct pencil pencil = {.n = n, .count = (size_t)n * (n / rows) * (n / columns)};
  pencil.values = allocate(pencil.count);
  pencil.packed = allocate(pencil.count);

  for (int step = 0; step < steps; step++) {
    for (size_t i = 0; i < pencil.count; i++) pencil.values[i] = 1;
    transform(&pencil);
    transpose(&pencil, "rows", row, 1);
    transform(&pencil);
    transpose(&pencil, "columns", column, n / columns);
    transform(&pencil);
    transpose(&pencil, "columns", column, n / columns);
    transpose(&pencil, "rows", row, 1);
  }

  /* Running sums of ones along all three axes leave x y z in the cell (x, y, z), counting from 1. */
  double sum = 0;
  for (size_t i = 0; i < pencil.count; i++) sum += pencil.values[i];
  MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  if (rank == 0) printf("sum on %d x %d ranks: %.0f\n", rows, columns, sum);

  free(pencil.values);
  free(pencil.packed);
  MPI_Comm_free(&row);
  MPI_Comm_free(&column);
  MPI_Finalize();
  return 0;
}
