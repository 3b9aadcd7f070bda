/* Finding the definitions that this library stands in front of. */
#pragma once

#include <link.h>
#include <stdbool.h>

extern const char ipm_trampolines_start[], ipm_trampolines_end[];

/* The program is at position 0. One file per pass: dlopen and dlsym inside dl_iterate_phdr would take the loader's two
 * locks in the wrong order. */
bool ipm_loaded_file(int position, struct dl_phdr_info *file);

/* The one that the program would get without IPM; failing that, one in a library that was loaded privately, as
 * Python's extensions are. NULL if there is none. */
void *ipm_next_definition(const char *name);
