#include "sky.h"

#include <math.h>
#include <stdint.h>

#include "../example.h"

/* The map has this much more power than the guess, so the step should raise every C_b by about a tenth. */
static const double TRUE_POWER = 1.1;

/* A fixed, noise-like number in [0, 1). */
static double scatter(uint32_t key) {
  key *= 2654435761U;
  key ^= key >> 15;
  key *= 2654435761U;
  return key / 4294967296.0;
}

double guessed_power(const struct sky *sky, int bin) {
  double l = first_multipole(sky, bin);
  return 100 / (l * (l + 1));
}

/* One harmonic, m = 0, carries all the power of each multipole. */
static double signal_at(const struct sky *sky, int pixel) {
  double before = 1;
  double legendre = sky->z[pixel];
  double signal = 0;
  for (int bin = 0; bin < sky->nbin; bin++)
    for (int l = first_multipole(sky, bin); l < first_multipole(sky, bin + 1); l++) {
      double next = ((2 * l - 1) * sky->z[pixel] * legendre - (l - 1) * before) / l;
      before = legendre;
      legendre = next;
      signal += (2 * l + 1) * sqrt(TRUE_POWER * guessed_power(sky, bin) / (4 * M_PI)) * legendre;
    }
  return signal;
}

struct sky create_sky(int npix, int nbin) {
  /* The pixels resolve multipoles up to about sqrt(NPIX). The bins share the lower half of those. */
  int bin_width = (int)(sqrt(npix) / 2 / nbin);
  struct sky sky = {.npix = npix, .nbin = nbin, .bin_width = bin_width ? bin_width : 1};
  sky.x = allocate(npix);
  sky.y = allocate(npix);
  sky.z = allocate(npix);
  sky.noise = allocate(npix);
  sky.map = allocate(npix);
  for (int p = 0; p < npix; p++) {
    /* A spiral that turns by the golden angle covers the sphere evenly. */
    double longitude = M_PI * (3 - sqrt(5)) * p;
    sky.z[p] = 1 - (2.0 * p + 1) / npix;
    sky.x[p] = sqrt(1 - sky.z[p] * sky.z[p]) * cos(longitude);
    sky.y[p] = sqrt(1 - sky.z[p] * sky.z[p]) * sin(longitude);
    sky.noise[p] = 0.5 + scatter(2 * p + 1);
    sky.map[p] = signal_at(&sky, p) + sqrt(12 * sky.noise[p]) * (scatter(2 * p + 2) - 0.5);
  }
  return sky;
}

void free_sky(const struct sky *sky) {
  free(sky->x);
  free(sky->y);
  free(sky->z);
  free(sky->noise);
  free(sky->map);
}

void spherical_harmonics(const struct sky *sky, int pixel, int end, double *values) {
  double z = sky->z[pixel];
  double longitude = atan2(sky->y[pixel], sky->x[pixel]);
  double sectoral = sqrt(1 / (4 * M_PI)); /* the normalised associated Legendre function with l = m */
  for (int m = 0; m < end; m++) {
    if (m > 0) sectoral *= sqrt((1 - z * z) * (2 * m + 1) / (2 * m));
    double cosine = m ? M_SQRT2 * cos(m * longitude) : 1;
    double sine = M_SQRT2 * sin(m * longitude);
    double legendre = sectoral;
    double scaled_before = 0;
    for (int l = m; l < end; l++) {
      values[l * l + 2 * m] = legendre * cosine;
      if (m > 0) values[l * l + 2 * m - 1] = legendre * sine;
      double factor = sqrt((4.0 * (l + 1) * (l + 1) - 1) / ((l + 1) * (l + 1) - m * m));
      double next = factor * (z * legendre - scaled_before);
      scaled_before = legendre / factor;
      legendre = next;
    }
  }
}
