/* Who belongs to a communicator, in terms that are the same on all of its ranks. */
#pragma once

#include "modules/mpi/backend/abi.h"

#pragma GCC visibility push(hidden)

struct ipm_members members_of(MPI_Group group, MPI_Group world);

/* Of an intercommunicator, whichever of its groups comes first. */
struct ipm_members members_of_both(MPI_Group one, MPI_Group other, MPI_Group world);

#pragma GCC visibility pop
