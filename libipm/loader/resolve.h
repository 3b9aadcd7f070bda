/* Says where a trampoline with an empty slot should jump, and fills the slot once the answer can no longer change.
 * Until MPI starts all slots stay empty, so that a start that has passed IPM by is noticed at the next call. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "loader/backend.h"

/* For trampoline.inc. */
ipm_function ipm_resolve(int slot, uintptr_t caller);

/* Whether the program has started MPI by an ordinary call, rather than through a redirection. */
bool ipm_mpi_was_started_by_name(void);
