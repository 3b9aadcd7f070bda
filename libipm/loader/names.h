/* The names that have trampolines: each function's MPI_ name, and then its PMPI_ name. */
#pragma once

#include <stdint.h>

#include "loader/backend.h"

enum { IPM_NAME_COUNT = 2 * IPM_FUNCTION_COUNT, IPM_NO_NAME = -1 };

static inline enum ipm_function_id ipm_function_of(int name) { return name / 2; }
static inline bool ipm_is_profiling_name(int name) { return name % 2; }
static inline int ipm_mpi_name(enum ipm_function_id function) { return 2 * (int)function; }
static inline int ipm_profiling_name(enum ipm_function_id function) { return ipm_mpi_name(function) + 1; }

const char *ipm_name_text(int name);

/* IPM_NO_NAME if the text is none of them. */
int ipm_name_number(const char *text);

/* Programs ask these of several MPIs, to choose one. */
bool ipm_asks_for_version(enum ipm_function_id function);

/* Whether that is the trampoline which a reference to some name finds. */
bool ipm_is_trampoline(uintptr_t address);
