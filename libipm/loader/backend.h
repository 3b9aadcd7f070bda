/* How a backend is loaded. It links to no MPI: it reaches MPI through what it is given here. */
#pragma once

#include <stdbool.h>

#include "call_list.h"

enum ipm_function_id {
#define IPM_FUNCTION_ID(name) IPM_FUNCTION_##name,
  IPM_FUNCTIONS(IPM_FUNCTION_ID)
#undef IPM_FUNCTION_ID
      IPM_FUNCTION_COUNT
};

typedef void (*ipm_function)(void);

#define IPM_BACKEND_SYMBOL "ipm_mpi_backend"

struct ipm_backend {
  const char *stamp; /* the IPM_BACKEND_STAMP that it was built with */
  /* `real` holds MPI's own functions, NULL where it lacks one. Returns the wrappers, or NULL if it can't serve. */
  const ipm_function *(*start)(const ipm_function *real, void *(*find_object)(const char *name));
};
