/* What binding to the process's MPI has found out. */
#pragma once

#include <stdint.h>

#include "base/base.h"

/* An address in the MPI library, whose file may have any name, and that of the next PMPI_Init. Any other file that
 * holds the latter is a tool that stands between. */
extern _Atomic uintptr_t ipm_address_in_libmpi, ipm_address_of_next_init;

/* Set by the trampolines: the return address of the latest call that came by a PMPI_ name. */
extern IPM_THREAD_LOCAL uintptr_t ipm_last_pmpi_caller;
