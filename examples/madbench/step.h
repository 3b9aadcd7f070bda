/* The Newton-Raphson step. With z = D^-1 d:
 *
 *     g_b = (d' W_b z - trace W_b) / 2     H_bc = -d' W_b W_c z + trace(W_b W_c) / 2     dC = -H^-1 g
 *
 * Each rank adds its part of the terms, and one Allreduce sums them. */
#ifndef STEP_H
#define STEP_H

#include "matrix.h"
#include "sky.h"

struct step {
  const struct sky *sky;
  double *z;
  size_t term_count;
  double *terms;        /* one block for the four below */
  double *left, *right; /* d' W_b and W_b z, bin after bin */
  double *trace;        /* trace W_b */
  double *pair_trace;   /* trace(W_b W_c) at [b * NBIN + c], for c up to b */
};

/* Takes D^-1 on the grid of all ranks. */
struct step begin_step(const struct sky *sky, const struct matrix *inverse);

/* Takes what the step needs from W_b, on its gang's grid. */
void add_bin(struct step *step, int bin, const struct matrix *w);

/* Adds trace(W_b W_c) for the bins b = first, first + stride, ... Takes D^-1 on their gang's grid. */
void add_pair_traces(struct step *step, const struct matrix *inverse, int first, int stride);

/* Frees the step and returns dC, on every rank; free it. */
double *finish_step(struct step *step);

#endif
