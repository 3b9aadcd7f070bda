/* Finding the definitions that this library stands in front of. */
#pragma once

#include "elf/files.h"

/* The function of that name in the first file from `first` on that has one, other than this library, or NULL. This
 * takes no lock, and knows nothing of scopes. `file` gets the file. */
void *ipm_definition_from(const struct link_map *first, const char *name, struct ipm_file *file);
void *ipm_any_definition(const char *name);

/* The rest use the loader, and so are not for wrappers. */

/* The one that the program would get without IPM; failing that, one in a library that was loaded privately, as
 * Python's extensions are. NULL if there is none. */
void *ipm_next_definition(const char *name);

/* The entry of the file that holds the address, or NULL. */
const struct link_map *ipm_link_holding(const void *address);

/* A handle of the file that holds the address, which keeps it loaded until dlclose; or NULL. */
void *ipm_open_file_holding(const void *address);
