/* Grids of ranks, and block-cyclic matrices on them. */
#ifndef MATRIX_H
#define MATRIX_H

#include <stddef.h>

/* Consecutive world ranks, row after row. On a rank outside the grid, context, row and column are -1. */
struct grid {
  int context, first_rank, rows, columns, row, column, block;
};

/* This rank's share, by columns. */
struct matrix {
  const struct grid *grid;
  int rows, columns, local_rows, local_columns;
  int descriptor[9];
  double *values;
};

/* Collective over all ranks, in the grid or not. */
struct grid create_grid(int first_rank, int ranks, int block);
void free_grid(const struct grid *grid);

/* The most elements that any of so many ranks holds of an n x n matrix. */
double largest_share(int n, int block, int ranks);

/* Zeros whose pages are in memory, so that their faults are not charged to whichever read or remap first fills them. */
double *allocate_resident(size_t count);

/* A matrix with no values yet. */
struct matrix matrix_shape(const struct grid *grid, int rows, int columns);

/* A matrix of zeros; free its values. */
struct matrix create_matrix(const struct grid *grid, int rows, int columns);

static inline size_t local_count(const struct matrix *matrix) {
  return (size_t)matrix->local_rows * matrix->local_columns;
}

static inline double *local_column(const struct matrix *matrix, int j) {
  return matrix->values + (size_t)j * matrix->local_rows;
}

static inline int global_row(const struct grid *grid, int i) {
  return (i / grid->block * grid->rows + grid->row) * grid->block + i % grid->block;
}

static inline int global_column(const struct grid *grid, int j) {
  return (j / grid->block * grid->columns + grid->column) * grid->block + j % grid->block;
}

/* product = a b, or a' b, with as many columns of b, from `first_column` on, as the product has. */
enum form { PLAIN, TRANSPOSED };
void multiply(enum form form_of_a, const struct matrix *a, const struct matrix *b, int first_column,
              struct matrix *product);

/* Adds this rank's part of a x, or a' x, to y. Every rank has the whole of both vectors. */
void add_local_product(enum form form_of_a, const struct matrix *a, const double *x, double *y);

/* The element of local column j that lies on the diagonal; NULL if another rank has it. */
double *local_diagonal(const struct matrix *matrix, int j);

/* Inverts a symmetric positive definite matrix in place, and overwrites `scratch`, which has the same shape. */
void invert(struct matrix *matrix, struct matrix *scratch);

#endif
