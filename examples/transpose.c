/* Transposes, as in GYRO and PSTSWM. A cube is dealt out in pencils over a grid of ranks; an Alltoall along the grid's
 * rows, and one along its columns, bring each of the other two axes into one rank's memory, and two more go back. */
#include "example.h"

enum { FIELDS = 16 };

struct cell {
  double field[FIELDS];
};

struct pencil {
  int n;
  size_t count;
  struct cell *cells, *packed;
};

/* A running sum along the axis that is local: the stand-in for a transform. */
static void transform(struct pencil *pencil) {
  region_begin("transform");
  for (size_t line = 0; line < pencil->count; line += pencil->n)
    for (size_t i = line + 1; i < line + pencil->n; i++)
      for (int f = 0; f < FIELDS; f++) pencil->cells[i].field[f] += pencil->cells[i - 1].field[f];
  size_t lines = pencil->count / pencil->n;
  add_flops((double)(FIELDS * (pencil->count - lines)));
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

  region_begin("pack");
  for (size_t line = 0; line < lines; line++) {
    size_t along = line / stride % part;
    size_t first_line = line - along * stride;
    for (size_t to = 0; to < (size_t)ranks; to++)
      for (size_t i = 0; i < part; i++)
        pencil->packed[to * block + (first_line + i * stride) * part + along] = pencil->cells[line * n + to * part + i];
  }
  region_end("pack");

  region_begin(region);
  int doubles = (int)block * FIELDS;
  MPI_Alltoall(pencil->packed, doubles, MPI_DOUBLE, pencil->cells, doubles, MPI_DOUBLE, comm);
  region_end(region);

  region_begin("unpack");
  struct cell *unpacked = pencil->packed;
  for (size_t from = 0; from < (size_t)ranks; from++)
    for (size_t line = 0; line < lines; line++)
      memcpy(&unpacked[line * n + from * part], &pencil->cells[from * block + line * part], part * sizeof *unpacked);
  pencil->packed = pencil->cells;
  pencil->cells = unpacked;
  region_end("unpack");
}

/* Running sums of ones along all three axes leave x y z in the cell (x, y, z), counting from 1. */
static double sum_of_last_field(const struct pencil *pencil) {
  double sum = 0;
  for (size_t i = 0; i < pencil->count; i++) sum += pencil->cells[i].field[FIELDS - 1];
  MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  return sum;
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  struct arguments arguments = start_arguments(argv, "transpose [SIDE [STEPS]]");
  int n = next_number(&arguments, "SIDE", 24, 500);
  int steps = next_number(&arguments, "STEPS", 1000, 1000000000);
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
  pencil.cells = (struct cell *)allocate(pencil.count * FIELDS);
  pencil.packed = (struct cell *)allocate(pencil.count * FIELDS);

  for (int step = 0; step < steps; step++) {
    for (size_t i = 0; i < pencil.count; i++)
      for (int f = 0; f < FIELDS; f++) pencil.cells[i].field[f] = 1;
    transform(&pencil);
    transpose(&pencil, "rows", row, 1);
    transform(&pencil);
    transpose(&pencil, "columns", column, n / columns);
    transform(&pencil);
    transpose(&pencil, "columns", column, n / columns);
    transpose(&pencil, "rows", row, 1);
  }

  double sum = sum_of_last_field(&pencil);
  if (rank == 0) printf("sum on %d x %d ranks: %.0f\n", rows, columns, sum);

  free(pencil.cells);
  free(pencil.packed);
  MPI_Comm_free(&row);
  MPI_Comm_free(&column);
  MPI_Finalize();
  return 0;
}
