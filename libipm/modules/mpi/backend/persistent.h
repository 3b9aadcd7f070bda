/* Persistent and partitioned requests. Their *_init call leaves a record of what each start will move. */
#pragma once

#include "modules/mpi/backend/completion.h"

#pragma GCC visibility push(hidden)

void remember_send(struct ipm_call *call, MPI_Request request);
void remember_receive(struct ipm_call *call, MPI_Request request, struct ranks *ranks, int source, uint64_t room);
void remember_partitioned_receive(struct ipm_call *call, MPI_Request request, uint64_t bytes);

/* These take the call's bytes from it: a collective's go on the row of each start. */
void remember_collective(struct ipm_call *call, MPI_Request request);
void remember_neighbours(struct ipm_call *call, MPI_Request request, struct ranks *ranks, MPI_Comm comm,
                         struct blocks blocks);

/* Records the messages that were started, and returns the bytes of the collectives. */
IPM_SLOW_PATH uint64_t start_watched(const struct ipm_call *call, const struct watched *first,
                                     const struct watched *end, int error, const MPI_Request *requests);

#pragma GCC visibility pop

IPM_INLINE void start_requests(struct ipm_call *call, struct awaited *awaited, int error) {
  call->bytes = start_watched(IPM_COPY_OF(call), awaited->first, awaited->end, error, awaited->requests);
  awaited->end = awaited->first;
}
