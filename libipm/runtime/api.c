/* The public calls of ipm.h and of the Fortran module. */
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

IPM_EXPORT void ipm_region_begin_(const char *name, size_t padded) { enter(name, fortran_length(name, padded)); }
IPM_EXPORT void ipm_region_end_(const char *name, size_t padded) {
  ipm_region_leave(name, fortran_length(name, padded));
}
IPM_EXPORT void ipm_add_flops_(const double *flops) { ipm_region_add_flops(*flops); }
