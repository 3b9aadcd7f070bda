/* The three phases, each a region that ends with a barrier. None holds more than three matrices at once. */
#ifndef PHASES_H
#define PHASES_H

#include "parameters.h"
#include "sky.h"
#include "store.h"

enum region { DSDC, INVD, W, REMAP, REGIONS };
extern const char *const REGION_NAMES[REGIONS];

struct run {
  struct parameters parameters;
  struct sky sky;
  struct store store;
  struct grid all, *gangs;
  double seconds[REGIONS]; /* by the program's own clock */
};

/* Writes S'_b for every bin. */
void dsdc(struct run *run);

/* Returns D^-1. */
struct matrix invd(struct run *run);

/* Frees D^-1, and returns dC; free it. */
double *w_and_step(struct run *run, struct matrix inverse);

#endif
