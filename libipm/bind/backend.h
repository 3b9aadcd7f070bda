/* What the front library and a backend agree on. A backend links to no MPI: it reaches it through what it is given
 * here. */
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

#define IPM_BACKEND_STAMP IPM_VERSION "/2/" IPM_CALL_LIST_STAMP /* the middle number counts changes to this file */
#define IPM_BACKEND_SYMBOL "ipm_mpi_backend"

struct ipm_backend {
  const char *stamp;
  const ipm_function *wrappers; /* NULL for the functions that its mpi.h lacks */
  /* `real` holds MPI's own function for each wrapper, or NULL where it lacks one. False if it can't serve. */
  bool (*start)(const ipm_function *real, void *(*find_object)(const char *name));
};
