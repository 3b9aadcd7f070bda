#include "modules/mpi/backend/persistent.h"

struct neighbours {
  int count;
  struct message {
    int peer;
    uint64_t bytes;
  } messages[];
};

static struct ipm_row *remember(struct ipm_call *call, MPI_Request request, enum role role, uint64_t bytes) {
  has_persistent_requests = true;
  statuses_may_matter = true;
  if (ipm_peer_in(call->call_word) == IPM_NULL_PEER) return NULL;
  struct ipm_row *record = track(&known_requests, KEY(request), call, role, bytes);
  if (record) record->active = false;
  return record;
}

void remember_send(struct ipm_call *call, MPI_Request request) {
  remember(call, request, PERSISTENT_SEND, call->bytes);
}

void remember_receive(struct ipm_call *call, MPI_Request request, struct ranks *ranks, int source, uint64_t room) {
  struct ipm_row *record = remember(call, request, PERSISTENT_RECEIVE, room);
  if (record && source == MPI_ANY_SOURCE) record->detail = hold_ranks(ranks);
}

void remember_partitioned_receive(struct ipm_call *call, MPI_Request request, uint64_t bytes) {
  remember(call, request, PARTITIONED_RECEIVE, bytes);
}

static struct ipm_row *move_bytes_to_record(struct ipm_call *call, MPI_Request request) {
  struct ipm_row *record = remember(call, request, PERSISTENT_COLLECTIVE, call->bytes);
  if (record) record->call_word = ipm_with_peer(record->call_word, IPM_NO_PEER); /* a Wait waits for no single rank */
  call->bytes = 0;
  return record;
}

void remember_collective(struct ipm_call *call, MPI_Request request) { move_bytes_to_record(call, request); }

void remember_neighbours(struct ipm_call *call, MPI_Request request, struct ranks *ranks, MPI_Comm comm,
                         struct blocks blocks) {
  IPM_KEEP_ERRNO();
  int count;
  const int *peers = neighbours_of(ranks, comm, &count);
  struct ipm_row *record = move_bytes_to_record(call, request);
  struct neighbours *neighbours = record ? malloc(sizeof *neighbours + count * sizeof *neighbours->messages) : NULL;
  if (!neighbours) {
    ipm_note_loss(IPM_LOST_CALLS);
    return;
  }
  neighbours->count = count;
  for (int at = 0; at < count; at++)
    neighbours->messages[at] = (struct message){peers[at], peers[at] == IPM_NULL_PEER ? 0 : block_at(blocks, at)};
  record->detail = neighbours;
}

static uint64_t start_request(const struct ipm_call *call, struct ipm_row *record) {
  if (record->role == PERSISTENT_COLLECTIVE) {
    const struct neighbours *neighbours = record->detail;
    for (int at = 0; neighbours && at < neighbours->count; at++)
      ipm_call_add_message(call, IPM_SENT, neighbours->messages[at].peer, neighbours->messages[at].bytes);
    return ipm_get(&record->bytes);
  }
  if (record->role == PERSISTENT_SEND) {
    ipm_call_add_message(call, IPM_SENT, ipm_peer_in(record->call_word), ipm_get(&record->bytes));
  } else if (is_persistent(record)) {
    /* What arrives belongs to the region that starts the receive. */
    record->call_word = ipm_with_peer(call->call_word, ipm_peer_in(record->call_word));
    record->active = !(call->mode & IPM_MUTED);
  }
  return 0;
}

/* Open MPI gives a send a new handle if its last message is still on the way. */
static void follow_new_handle(struct ipm_table *table, struct ipm_slot *old, uintptr_t key) {
  struct ipm_slot *slot = ipm_handles_hold(&known_requests, key, threads_may_contend);
  if (!slot) {
    ipm_note_loss(IPM_LOST_CALLS);
    drop_request(table, old);
    return;
  }
  void *unused_record = slot->object;
  slot->object = old->object;
  old->object = unused_record;
  ipm_slot_name(slot, key);
  ipm_slot_name(old, IPM_SLOT_FREE);
}

uint64_t start_watched(const struct ipm_call *call, const struct watched *first, const struct watched *end, int error,
                       const MPI_Request *requests) {
  uint64_t bytes = 0;
  for (const struct watched *request = first; request < end; request++) {
    if (error == MPI_SUCCESS) bytes += start_request(call, request->slot->object);
    if (KEY(requests[request->index]) == request->key)
      ipm_slot_name(request->slot, request->key);
    else
      follow_new_handle(&call->thread->table, request->slot, KEY(requests[request->index]));
  }
  return bytes;
}
