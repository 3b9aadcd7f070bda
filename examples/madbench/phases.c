#include "phases.h"

#include <math.h>

#include "../example.h"
#include "step.h"

const char *const REGION_NAMES[REGIONS] = {"dSdC", "invD", "W", "remap"};

static void begin(struct run *run, enum region region) {
  region_begin(REGION_NAMES[region]);
  run->seconds[region] -= MPI_Wtime();
}

static void end(struct run *run, enum region region) {
  if (region != REMAP) MPI_Barrier(MPI_COMM_WORLD);
  run->seconds[region] += MPI_Wtime();
  region_end(REGION_NAMES[region]);
}

/* This rank's part of so many times NPIX^3 flops, in proportion to its share of the result. */
static void add_shared_flops(double multiple_of_cube, const struct matrix *matrix) {
  add_flops(multiple_of_cube * matrix->rows * (double)local_count(matrix));
}

/* The cosines of the angles between the pixel of local column j and those of the local rows. */
static void column_cosines(const struct sky *sky, const struct matrix *matrix, int j, double *restrict cosines) {
  int q = global_column(matrix->grid, j);
  for (int first = 0; first < matrix->local_rows; first += matrix->grid->block) {
    int p = global_row(matrix->grid, first);
    for (int i = 0; i < matrix->grid->block && first + i < matrix->local_rows; i++)
      cosines[first + i] = sky->x[p + i] * sky->x[q] + sky->y[p + i] * sky->y[q] + sky->z[p + i] * sky->z[q];
  }
}

/* Takes a batch of angles from P_(l-2) and P_(l-1) to P_(l-1) and P_l, and adds l's term to their sums. */
static void legendre_step(int l, int count, const double *restrict cosines, double *restrict before,
                          double *restrict legendre, double *restrict sums) {
  double rise = (2.0 * l - 1) / l;
  double fall = (l - 1.0) / l;
  double weight = (2 * l + 1) / (4 * M_PI);
  for (int i = 0; i < count; i++) {
    double next = rise * cosines[i] * legendre[i] - fall * before[i];
    before[i] = legendre[i];
    legendre[i] = next;
    sums[i] += weight * next;
  }
}

void dsdc(struct run *run) {
  begin(run, DSDC);
  const struct sky *sky = &run->sky;
  struct matrix before = create_matrix(&run->all, sky->npix, sky->npix);
  struct matrix legendre = create_matrix(&run->all, sky->npix, sky->npix);
  struct matrix signal = create_matrix(&run->all, sky->npix, sky->npix);
  int rows = signal.local_rows;
  double *cosines = allocate(rows);
  for (size_t i = 0; i < local_count(&before); i++) before.values[i] = 1;
  for (int j = 0; j < signal.local_columns; j++) column_cosines(sky, &signal, j, local_column(&legendre, j));

  for (int bin = 0; bin < sky->nbin; bin++) {
    for (int j = 0; j < signal.local_columns; j++) {
      column_cosines(sky, &signal, j, cosines);
      memset(local_column(&signal, j), 0, rows * sizeof(double));
      for (int l = first_multipole(sky, bin); l < first_multipole(sky, bin + 1); l++)
        legendre_step(l, rows, cosines, local_column(&before, j), local_column(&legendre, j), local_column(&signal, j));
    }
    add_flops((5 + 6.0 * sky->bin_width) * (double)local_count(&signal));
    write_matrix(&run->store, bin, &signal);
  }
  free(cosines);
  free(before.values);
  free(legendre.values);
  free(signal.values);
  end(run, DSDC);
}

struct matrix invd(struct run *run) {
  begin(run, INVD);
  const struct sky *sky = &run->sky;
  struct matrix d = create_matrix(&run->all, sky->npix, sky->npix);
  struct matrix signal = create_matrix(&run->all, sky->npix, sky->npix);
  for (int j = 0; j < d.local_columns; j++) {
    double *diagonal = local_diagonal(&d, j);
    if (diagonal) *diagonal = sky->noise[global_column(&run->all, j)];
  }
  for (int bin = 0; bin < sky->nbin; bin++) {
    read_matrix(&run->store, bin, &signal);
    double power = guessed_power(sky, bin);
    for (size_t i = 0; i < local_count(&d); i++) d.values[i] += power * signal.values[i];
  }
  invert(&d, &signal);
  add_shared_flops(1, &d);
  free(signal.values);
  end(run, INVD);
  return d;
}

static void remap_to_gangs(struct run *run, int count, const struct matrix *sources, struct matrix *target) {
  /* A gang that is late from its product should show as LBST, not as a slow remap. */
  MPI_Barrier(MPI_COMM_WORLD);
  begin(run, REMAP);
  remap(run->parameters.remap, count, sources, run->gangs, target);
  end(run, REMAP);
}

/* In each round, all ranks read the matrices of NGANG bins, and each gang multiplies one of them. */
static void multiply_bins(struct run *run, const struct matrix *inverse, struct step *step) {
  int npix = run->sky.npix;
  int ngang = run->parameters.ngang;
  int gang = (int)(inverse->grid - run->gangs);
  struct matrix signal = create_matrix(inverse->grid, npix, npix);

  /* The shares that are read wait in the product's memory, which is free until they have moved. */
  struct matrix product = matrix_shape(inverse->grid, npix, npix);
  struct matrix share = matrix_shape(&run->all, npix, npix);
  size_t all_shares = ngang * local_count(&share);
  product.values = allocate_resident(all_shares > local_count(&product) ? all_shares : local_count(&product));
  struct matrix shares[ngang];
  for (int g = 0; g < ngang; g++) {
    shares[g] = share;
    shares[g].values = product.values + g * local_count(&share);
  }

  for (int first = 0; first < run->sky.nbin; first += ngang) {
    int count = run->sky.nbin - first < ngang ? run->sky.nbin - first : ngang;
    for (int g = 0; g < count; g++) read_matrix(&run->store, first + g, &shares[g]);
    remap_to_gangs(run, count, shares, &signal);
    if (gang >= count) break;
    multiply(PLAIN, inverse, &signal, 0, &product);
    add_shared_flops(2, &product);
    add_bin(step, first + gang, &product);
  }
  free(signal.values);
  free(product.values);
}

double *w_and_step(struct run *run, struct matrix inverse) {
  begin(run, W);
  int ngang = run->parameters.ngang;
  int gang = world_rank() / (world_size() / ngang);
  struct step step = begin_step(&run->sky, &inverse);

  struct matrix gang_inverse = create_matrix(&run->gangs[gang], run->sky.npix, run->sky.npix);
  struct matrix sources[ngang];
  for (int g = 0; g < ngang; g++) sources[g] = inverse;
  remap_to_gangs(run, ngang, sources, &gang_inverse);
  free(inverse.values);

  multiply_bins(run, &gang_inverse, &step);
  add_pair_traces(&step, &gang_inverse, gang, ngang);
  free(gang_inverse.values);
  double *change = finish_step(&step);
  end(run, W);
  return change;
}
