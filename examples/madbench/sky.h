/* The problem: pixels on the sphere, their noise, a map, and a first guess at its spectrum. All follow from NPIX and
 * NBIN alone, so any number of ranks gives the same answer. */
#ifndef SKY_H
#define SKY_H

enum { MOST_BINS = 256 };

struct sky {
  int npix, nbin;
  int bin_width;     /* multipoles a bin */
  double *x, *y, *z; /* a unit vector for each pixel */
  double *noise;     /* the diagonal of N */
  double *map;       /* d */
};

struct sky create_sky(int npix, int nbin);
void free_sky(const struct sky *sky);

/* Bin b has the multipoles from first_multipole(b) up to, but not including, first_multipole(b + 1). */
static inline int first_multipole(const struct sky *sky, int bin) { return 2 + bin * sky->bin_width; }

/* C_b */
double guessed_power(const struct sky *sky, int bin);

/* Writes the real, orthonormal spherical harmonics at one pixel for every l below `end`. Those of l take the places
 * from l^2 to l^2 + 2l, with m = 0 first. */
void spherical_harmonics(const struct sky *sky, int pixel, int end, double *values);

#endif
