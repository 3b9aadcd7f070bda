#include "matrix.h"

#include "../example.h"
#include "scalapack.h"

static const int FIRST = 1; /* Fortran counts from one */
static const double ONE = 1;
static const double ZERO = 0;

static int share(int n, int block, int coordinate, int extent) {
  const int origin = 0;
  return coordinate < 0 ? 0 : numroc_(&n, &block, &coordinate, &origin, &extent);
}

/* The squarest grid, with no more rows than columns. */
static int grid_rows(int ranks) {
  int rows = 1;
  for (int divisor = 2; divisor * divisor <= ranks; divisor++)
    if (ranks % divisor == 0) rows = divisor;
  return rows;
}

struct grid create_grid(int first_rank, int ranks, int block) {
  int rows = grid_rows(ranks);
  int columns = ranks / rows;
  struct grid grid = {.first_rank = first_rank, .rows = rows, .columns = columns, .block = block};
  int *members = malloc(ranks * sizeof *members);
  if (!members) fail("cannot make a grid", strerror(errno));
  for (int i = 0; i < ranks; i++) members[i % columns * rows + i / columns] = first_rank + i;
  Cblacs_get(-1, 0, &grid.context);
  Cblacs_gridmap(&grid.context, members, rows, rows, columns);
  free(members);

  int place = world_rank() - first_rank;
  if (place < 0 || place >= ranks) {
    grid.context = grid.row = grid.column = -1;
  } else {
    grid.row = place / columns;
    grid.column = place % columns;
  }
  return grid;
}

void free_grid(const struct grid *grid) {
  if (grid->context >= 0) Cblacs_gridexit(grid->context);
}

double largest_share(int n, int block, int ranks) {
  int rows = grid_rows(ranks);
  return (double)share(n, block, 0, rows) * share(n, block, 0, ranks / rows);
}

double *allocate_resident(size_t count) {
  double *values = allocate(count);
  explicit_bzero(values, count * sizeof *values);
  return values;
}

struct matrix matrix_shape(const struct grid *grid, int rows, int columns) {
  int local_rows = share(rows, grid->block, grid->row, grid->rows);
  return (struct matrix){
      .grid = grid,
      .rows = rows,
      .columns = columns,
      .local_rows = local_rows,
      .local_columns = share(columns, grid->block, grid->column, grid->columns),
      .descriptor = {1, grid->context, rows, columns, grid->block, grid->block, 0, 0, local_rows ? local_rows : 1},
  };
}

struct matrix create_matrix(const struct grid *grid, int rows, int columns) {
  struct matrix matrix = matrix_shape(grid, rows, columns);
  matrix.values = allocate_resident(local_count(&matrix));
  return matrix;
}

void multiply(enum form form_of_a, const struct matrix *a, const struct matrix *b, int first_column,
              struct matrix *product) {
  int column = FIRST + first_column;
  pdgemm_(form_of_a == PLAIN ? "N" : "T", "N", &product->rows, &product->columns, &b->rows, &ONE, a->values, &FIRST,
          &FIRST, a->descriptor, b->values, &FIRST, &column, b->descriptor, &ZERO, product->values, &FIRST, &FIRST,
          product->descriptor);
}

void add_local_product(enum form form_of_a, const struct matrix *a, const double *x, double *y) {
  int block = a->grid->block;
  for (int j = 0; j < a->local_columns; j++) {
    int q = global_column(a->grid, j);
    for (int first = 0; first < a->local_rows; first += block) {
      const double *values = local_column(a, j) + first;
      int p = global_row(a->grid, first);
      int length = a->local_rows - first < block ? a->local_rows - first : block;
      double sum = 0;
      if (form_of_a == PLAIN) {
        for (int i = 0; i < length; i++) y[p + i] += values[i] * x[q];
      } else {
#pragma omp simd reduction(+ : sum)
        for (int i = 0; i < length; i++) sum += values[i] * x[p + i];
        y[q] += sum;
      }
    }
  }
}

double *local_diagonal(const struct matrix *matrix, int j) {
  const struct grid *grid = matrix->grid;
  int block = global_column(grid, j) / grid->block;
  if (block % grid->rows != grid->row) return NULL;
  return local_column(matrix, j) + block / grid->rows * grid->block + j % grid->block;
}

void invert(struct matrix *matrix, struct matrix *scratch) {
  const int *n = &matrix->rows;
  int info = 0;
  pdpotrf_("L", n, matrix->values, &FIRST, &FIRST, matrix->descriptor, &info, 1);
  if (info == 0) pdpotri_("L", n, matrix->values, &FIRST, &FIRST, matrix->descriptor, &info, 1);
  if (info != 0) fail("cannot invert D", "it is not positive definite");

  /* Only the lower triangle is filled in, and pdgemm reads both. */
  pdtran_(n, n, &ONE, matrix->values, &FIRST, &FIRST, matrix->descriptor, &ZERO, scratch->values, &FIRST, &FIRST,
          scratch->descriptor);
  for (int j = 0; j < matrix->local_columns; j++) {
    int diagonal = global_column(matrix->grid, j);
    int above = share(diagonal, matrix->grid->block, matrix->grid->row, matrix->grid->rows);
    memcpy(local_column(matrix, j), local_column(scratch, j), above * sizeof *matrix->values);
  }
}
