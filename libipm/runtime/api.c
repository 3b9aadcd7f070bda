/* The public calls of ipm.h and of the Fortran module. */
#include "base/fortran.h"
#include "runtime/life_cycle.h"
#include "runtime/regions.h"

#pragma GCC visibility push(default)
#include "include/ipm.h"
#pragma GCC visibility pop

/* A region may be the first that IPM sees of a program. */
static void enter(const char *name, size_t length) {
  if (length) ipm_life_prepare();
  ipm_region_enter(name, length);
}

static size_t c_length(const char *name) { return name ? strlen(name) : 0; }

void ipm_region_begin(const char *name) { enter(name, c_length(name)); }
void ipm_region_end(const char *name) { ipm_region_leave(name, c_length(name)); }
void ipm_add_flops(double flops) { ipm_region_add_flops(flops); }

/* Fortran pads a name with blanks, and passes its length last. */
static size_t fortran_length(const char *name, size_t padded) {
  size_t length = strnlen(name, (uint32_t)padded); /* older compilers set only 32 bits */
  while (length && name[length - 1] == ' ') length--;
  return length;
}

static void region_begin(const char *name, size_t padded) { enter(name, fortran_length(name, padded)); }
static void region_end(const char *name, size_t padded) { ipm_region_leave(name, fortran_length(name, padded)); }
static void add_flops(const double *flops) { ipm_region_add_flops(*flops); }

/* The module calls these. Without underscores, the plain names would be those of the C functions. */
IPM_FORTRAN_NAMES(region_begin, ipm_fortran_region_begin, IPM_FORTRAN_REGION_BEGIN);
IPM_FORTRAN_NAMES(region_end, ipm_fortran_region_end, IPM_FORTRAN_REGION_END);
IPM_FORTRAN_NAMES(add_flops, ipm_fortran_add_flops, IPM_FORTRAN_ADD_FLOPS);

/* For programs that do without the module. */
IPM_DECORATED_FORTRAN_NAMES(region_begin, ipm_region_begin, IPM_REGION_BEGIN);
IPM_DECORATED_FORTRAN_NAMES(region_end, ipm_region_end, IPM_REGION_END);
IPM_DECORATED_FORTRAN_NAMES(add_flops, ipm_add_flops, IPM_ADD_FLOPS);
