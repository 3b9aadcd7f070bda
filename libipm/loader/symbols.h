/* Finding the definitions that this library stands in front of. */
#pragma once

/* The one that the program would get without IPM; failing that, one in a library that was loaded privately, as
 * Python's extensions are. NULL if there is none. */
void *ipm_next_definition(const char *name);

/* Programs test a weak reference to learn whether their MPI has a function, or whether there is an MPI at all.
 * Wherever one has found a trampoline with nothing behind it, this makes it null again. Quick if no library has
 * been loaded since the last time. */
void ipm_clear_weak_references(void);
