/* Choosing and loading the backend for an MPI. All of this uses the loader. */
#pragma once

#include "loader/backend.h"

/* The MPI's ABI as backends' names have it, or NULL if it is none that IPM knows. `libmpi` is a handle, and `marker`
 * gets an address in the file that holds the MPI's own objects. */
const char *ipm_abi_of(void *libmpi, void **marker);

/* The wrappers of the backend that suits best, or NULL. */
const ipm_function *ipm_backend_load(void *libmpi, const char *abi, const ipm_function *real);
