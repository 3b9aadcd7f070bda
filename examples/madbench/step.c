#include "step.h"

#include "../example.h"
#include "scalapack.h"

struct step begin_step(const struct sky *sky, const struct matrix *inverse) {
  size_t vectors = (size_t)sky->nbin * sky->npix;
  struct step step = {.sky = sky, .z = allocate(sky->npix), .term_count = 2 * vectors + sky->nbin * (1 + sky->nbin)};
  step.terms = allocate(step.term_count);
  step.left = step.terms;
  step.right = step.left + vectors;
  step.trace = step.right + vectors;
  step.pair_trace = step.trace + sky->nbin;
  add_local_product(PLAIN, inverse, sky->map, step.z);
  MPI_Allreduce(MPI_IN_PLACE, step.z, sky->npix, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  return step;
}

void add_bin(struct step *step, int bin, const struct matrix *w) {
  size_t start = (size_t)bin * step->sky->npix;
  add_local_product(TRANSPOSED, w, step->sky->map, step->left + start);
  add_local_product(PLAIN, w, step->z, step->right + start);
  for (int j = 0; j < w->local_columns; j++) {
    const double *diagonal = local_diagonal(w, j);
    if (diagonal) step->trace[bin] += *diagonal;
  }
}

/* The column of Y at which a bin's harmonics begin. */
static int first_mode(const struct sky *sky, int bin) {
  return first_multipole(sky, bin) * first_multipole(sky, bin) - first_multipole(sky, 0) * first_multipole(sky, 0);
}

/* Y: a row for each pixel, and a column for each harmonic of each bin. */
static struct matrix create_harmonics(const struct sky *sky, const struct grid *grid) {
  struct matrix harmonics = create_matrix(grid, sky->npix, first_mode(sky, sky->nbin));
  int end = first_multipole(sky, sky->nbin);
  double *values = allocate((size_t)end * end);
  const double *in_bins = values + (end * end - harmonics.columns);
  for (int i = 0; i < harmonics.local_rows; i++) {
    spherical_harmonics(sky, global_row(grid, i), end, values);
    for (int j = 0; j < harmonics.local_columns; j++) local_column(&harmonics, j)[i] = in_bins[global_column(grid, j)];
  }
  free(values);
  return harmonics;
}

/* No two W are ever in memory together, and none is on disk. But S'_b = Y_b Y_b' (the addition theorem), so
 * trace(W_b W_c) is the sum of the squares of Y_c' D^-1 Y_b, which is small. */
void add_pair_traces(struct step *step, const struct matrix *inverse, int first, int stride) {
  const struct sky *sky = step->sky;
  const struct grid *grid = inverse->grid;
  struct matrix harmonics = create_harmonics(sky, grid);
  for (int bin = first; bin < sky->nbin; bin += stride) {
    int modes = first_mode(sky, bin + 1) - first_mode(sky, bin);
    struct matrix weighted = create_matrix(grid, sky->npix, modes);
    struct matrix coupling = create_matrix(grid, first_mode(sky, bin + 1), modes);
    multiply(PLAIN, inverse, &harmonics, first_mode(sky, bin), &weighted);
    multiply(TRANSPOSED, &harmonics, &weighted, 0, &coupling);
    for (int j = 0; j < coupling.local_columns; j++) {
      const double *column = local_column(&coupling, j);
      for (int i = 0, other = 0; i < coupling.local_rows; i++) {
        while (global_row(grid, i) >= first_mode(sky, other + 1)) other++;
        step->pair_trace[bin * sky->nbin + other] += column[i] * column[i];
      }
    }
    free(weighted.values);
    free(coupling.values);
  }
  free(harmonics.values);
}

static double dot(int n, const double *x, const double *y) {
  double sum = 0;
  for (int i = 0; i < n; i++) sum += x[i] * y[i];
  return sum;
}

/* Replaces b with H^-1 b. The times are good however ill-conditioned H is, so that only gets a warning. */
static void solve(int nbin, double *hessian, double *b) {
  const int one = 1;
  int info = 0;
  int pivots[MOST_BINS];
  double work[4 * MOST_BINS];
  double norm = dlange_("1", &nbin, &nbin, hessian, &nbin, work, 1);
  dgesv_(&nbin, &one, hessian, &nbin, pivots, b, &nbin, &info);
  if (info != 0) fail("cannot take the step", "H is singular");
  double reciprocal_condition = 0;
  dgecon_("1", &nbin, hessian, &nbin, &norm, &reciprocal_condition, work, pivots, &info, 1);
  if (reciprocal_condition < 1e-12 && world_rank() == 0)
    fprintf(stderr, "warning: the map cannot tell %d bins apart, so dC is unreliable: raise NPIX or lower NBIN\n",
            nbin);
}

double *finish_step(struct step *step) {
  int npix = step->sky->npix;
  int nbin = step->sky->nbin;
  MPI_Allreduce(MPI_IN_PLACE, step->terms, (int)step->term_count, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);

  double *change = allocate(nbin); /* -g, until the solve turns it into dC */
  double *hessian = allocate((size_t)nbin * nbin);
  for (int b = 0; b < nbin; b++) {
    const double *left = step->left + (size_t)b * npix;
    change[b] = (step->trace[b] - dot(npix, left, step->z)) / 2;
    for (int c = 0; c <= b; c++)
      hessian[b * nbin + c] = hessian[c * nbin + b] =
          step->pair_trace[b * nbin + c] / 2 - dot(npix, left, step->right + (size_t)c * npix);
  }

  solve(nbin, hessian, change);
  free(hessian);
  free(step->terms);
  free(step->z);
  return change;
}
