/* The merge's channel, over MPI. */
#pragma once

#include "modules/mpi/backend/abi.h"

/* Borrows a communicator of all ranks from the program, until the channel has made its own. That goes when it closes.
 */
const struct ipm_channel *open_channel(MPI_Comm of_all_ranks, bool is_of_session);
bool channel_is_open(void);
