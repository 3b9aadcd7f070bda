/* The command line. */
#ifndef PARAMETERS_H
#define PARAMETERS_H

#include "remap.h"

struct parameters {
  int npix, nbin, ngang, bsize, rmod, wmod;
  enum remap_method remap;
};

/* Ends the job with a message and status 2 if the parameters are impossible. */
struct parameters read_parameters(char **argv);

void print_parameters(const struct parameters *parameters);

#endif
