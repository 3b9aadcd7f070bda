/* The ranks' one conversation: they agree on the job as it starts, and merge its profile as it ends. */
#pragma once

#include "modules/mpi/backend/abi.h"

#pragma GCC visibility push(hidden)

/* Collective. Takes a private communicator that holds every rank of the job. */
void merge_join(MPI_Comm comm, bool has_parent);

bool merge_is_joined(void);

/* Collective; frees the communicator. A rank that never joined writes a partial profile of itself, without MPI. */
void merge_and_write(void);

#pragma GCC visibility pop
