/* Moving matrices from the grid of all ranks to the grids of gangs. */
#ifndef REMAP_H
#define REMAP_H

#include "matrix.h"

enum remap_method { REMAP_PDGEMR2D, REMAP_CUSTOM };

/* For each g below `count`, moves sources[g] to gangs[g], whose ranks receive it in `target`. Collective over all
 * ranks. The matrices are square, and all grids have the same block size. */
void remap(enum remap_method method, int count, const struct matrix *sources, const struct grid *gangs,
           struct matrix *target);

#endif
