/* The merge's channel, over a private communicator. */
#pragma once

#include "modules/mpi/backend/abi.h"

/* Takes a communicator of all ranks, and frees it when the channel is closed. */
const struct ipm_channel *open_channel(MPI_Comm comm);
bool channel_is_open(void);
