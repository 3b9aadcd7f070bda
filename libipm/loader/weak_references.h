/* Programs test a weak reference to learn whether their MPI has a function, or whether there is an MPI at all. Wherever
 * one has found a trampoline with nothing behind it, this file makes it null again: at start-up, and in the libraries
 * that are loaded later as soon as one of them calls the resolver. */
#pragma once

#include <stdint.h>

/* Takes the loader's lock only for a caller that is new, and not in the program. */
void ipm_weak_references_clear_for(uintptr_t caller);

/* Another library may come to lie where an unloaded one did. */
void ipm_weak_references_forget_callers(void);
