/* The rules for what a call sent or received. */
#pragma once

#include "modules/mpi/backend/sizes.h"

void send_to_neighbours(struct ipm_call *call, struct ranks *ranks, MPI_Comm comm, struct blocks blocks);

/* A matched receive names no communicator, so its probe leaves that and the source here for it. */
void remember_message(MPI_Message message, struct ranks *ranks, int source, const MPI_Status *status);
uint64_t take_message(const MPI_Message *message);

IPM_INLINE void describe_message(struct ipm_call *call, const MPI_Message *message) {
  uint64_t object_and_peer = take_message(message);
  ipm_call_set_object(call, ipm_object_in(object_and_peer));
  ipm_call_set_peer(call, ipm_peer_in(object_and_peer));
}

#define NEED_STATUS(status) \
  MPI_Status spare_status;  \
  if ((status) == MPI_STATUS_IGNORE) (status) = &spare_status

IPM_INLINE void mark_as_sent(struct ipm_call *call) {
  if (ipm_peer_in(call->call_word) != IPM_NULL_PEER) call->call_word |= IPM_SENT;
}

IPM_INLINE int sender(struct ranks *ranks, int source, const MPI_Status *status) {
  return rank_peer(ranks, source == MPI_ANY_SOURCE ? status->MPI_SOURCE : source);
}

IPM_INLINE void mark_as_received(struct ipm_call *call, struct ranks *ranks, int source, const MPI_Status *status) {
  if (ranks && source == MPI_ANY_SOURCE) ipm_call_set_peer(call, sender(ranks, source, status));
  if (ipm_peer_in(call->call_word) == IPM_NULL_PEER) return;
  call->bytes = status_bytes(status);
  call->call_word |= IPM_RECEIVED;
}

/* A Sendrecv's row is its send's, but one that hangs is mostly waiting for its source. */
IPM_INLINE int awaited_in_exchange(struct ranks *ranks, int source, int dest) {
  int peer = rank_peer(ranks, source);
  return peer == IPM_NULL_PEER ? rank_peer(ranks, dest) : peer;
}

IPM_INLINE void record_arrival(struct ipm_call *call, struct ranks *ranks, int source, const MPI_Status *status) {
  ipm_call_add_message(call, IPM_RECEIVED, sender(ranks, source, status), status_bytes(status));
}
