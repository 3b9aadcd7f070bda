#include "modules/mpi/backend/transfers.h"

static struct ipm_handles matched_messages;

void send_to_neighbours(struct ipm_call *call, struct ranks *ranks, MPI_Comm comm, struct blocks blocks) {
  int count;
  const int *neighbours = neighbours_of(ranks, comm, &count);
  for (int at = 0; at < count; at++)
    if (neighbours[at] != IPM_NULL_PEER) ipm_call_add_message(call, IPM_SENT, neighbours[at], block_at(blocks, at));
}

void remember_message(MPI_Message message, struct ranks *ranks, int source, const MPI_Status *status) {
  struct ipm_slot *slot = source == MPI_PROC_NULL ? NULL : ipm_handles_hold(&matched_messages, KEY(message), true);
  if (!slot) return;
  slot->number = ranks->object_word | (uint32_t)sender(ranks, source, status);
  ipm_slot_name(slot, KEY(message));
}

uint64_t take_message(const MPI_Message *message) {
  if (message && *message == MPI_MESSAGE_NO_PROC) return (uint32_t)IPM_NULL_PEER;
  struct ipm_slot *slot = message ? ipm_handles_find(&matched_messages, KEY(*message)) : NULL;
  if (!slot) return (uint32_t)IPM_NO_PEER;
  uint64_t object_and_peer = slot->number;
  ipm_slot_name(slot, IPM_SLOT_FREE);
  return object_and_peer;
}
