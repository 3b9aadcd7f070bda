#include "stacks/layers.h"

#include <string.h>

#include "elf/symbols.h"

enum { DEPTH_THROUGH_COARRAYS = 5 };

static bool starts_fortran(const char *name) { return strcmp(name, "_gfortran_set_args") == 0; }
static bool locks_window(const char *name) { return strncmp(name, "MPI_Win_lock", strlen("MPI_Win_lock")) == 0; }

/* A program's own symbols are not in memory, but its imports are. Fortran has other names for MPI's calls, so a Fortran
 * program that locks windows by C's name holds the coarray library, or one like it. */
int ipm_depth_through_layer(void) {
  struct ipm_file program = ipm_pinned_file(ipm_first_file());
  bool has_coarrays = ipm_file_read_headers(&program) && ipm_file_imports(&program, false, starts_fortran) &&
                      ipm_file_imports(&program, false, locks_window);
  return has_coarrays ? DEPTH_THROUGH_COARRAYS : 1;
}
