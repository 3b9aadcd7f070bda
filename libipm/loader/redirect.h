/* Leads those who pass over the trampolines back to IPM.
 *
 * dlsym does not see the trampolines' hidden versions, and neither a handle of libmpi nor a library that was opened
 * with RTLD_DEEPBIND looks at this library at all. They all end at libmpi's own dynamic symbols. So a symbol that is
 * about to be looked up is changed to give a redirection: a second trampoline, with a slot of its own. The loader then
 * works as ever, and a name that the MPI lacks stays missing. A job that uses none of these ways changes no symbol. */
#pragma once

#include "loader/names.h"

/* Both use the loader. `libmpi` is a handle. */
void ipm_redirect(void *libmpi, int name);
void ipm_redirect_all(void *libmpi);

uintptr_t ipm_redirection(int name);

/* The function that the symbol gave before, or NULL if it was never redirected. */
ipm_function ipm_original(int name);

/* What a look-up would have given if no symbol had been changed. */
void *ipm_without_redirection(void *found);
