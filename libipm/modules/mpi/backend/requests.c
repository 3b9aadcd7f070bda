#include "modules/mpi/backend/requests.h"

#include <stdlib.h>

struct message {
  int peer;
  uint64_t bytes;
};

struct ipm_handles known_requests;
bool threads_may_contend = true;

static void drop_detail(struct ipm_row *record) {
  if (record->role == PERSISTENT_NEIGHBOURS)
    free(record->detail);
  else if (record->detail)
    release_ranks(record->detail);
  record->detail = NULL;
}

static int source_of(const struct ipm_row *record, const MPI_Status *status) {
  return record->detail ? rank_peer(record->detail, status->MPI_SOURCE) : ipm_peer_in(record->call_word);
}

static void take_status(struct ipm_row *record, const MPI_Status *status) {
  if (record->role == ARRIVED) return;
  if (record->role == POSTED_FILE_ACCESS) {
    ipm_set(&record->bytes, bytes_moved(status, ipm_get(&record->bytes)));
  } else if (status_is_cancelled(status)) {
    ipm_set(&record->bytes, 0);
  } else {
    record->call_word = ipm_with_peer(record->call_word, source_of(record, status)) | IPM_RECEIVED;
    ipm_set(&record->bytes, status_bytes(status));
  }
  record->role = ARRIVED;
}

void drop_request(struct ipm_table *table, struct ipm_slot *slot) {
  struct ipm_row *record = slot->object;
  bool was_persistent = is_persistent(record);
  uint64_t bytes = record->role == ARRIVED ? ipm_get(&record->bytes) : 0;
  drop_detail(record);
  record->role = POSTED_RECEIVE;
  if (was_persistent)
    ipm_slot_name(slot, IPM_SLOT_FREE);
  else
    record_request(table, slot, record->call_word, bytes);
}

static void end_round(struct ipm_table *table, struct ipm_row *record, const MPI_Status *status) {
  bool is_partitioned = record->role == PARTITIONED_RECEIVE;
  if (record->active && (is_partitioned || !status_is_cancelled(status)))
    ipm_table_add_message(table, IPM_RECEIVED, ipm_region_in(record->call_word), source_of(record, status),
                          is_partitioned ? ipm_get(&record->bytes) : status_bytes(status));
  record->active = false;
}

void complete_request_slowly(struct ipm_table *table, struct ipm_slot *slot, uintptr_t key, const MPI_Status *status) {
  struct ipm_row *record = slot->object;
  if (is_persistent(record)) {
    end_round(table, record, status);
    ipm_slot_name(slot, key);
  } else {
    take_status(record, status);
    drop_request(table, slot);
  }
}

void note_arrival(struct ipm_table *table, MPI_Request request, const MPI_Status *status) {
  struct ipm_slot *slot = ipm_handles_find(&known_requests, KEY(request));
  if (!slot) return;
  if (is_persistent(slot->object))
    end_round(table, slot->object, status);
  else
    take_status(slot->object, status);
}

void free_request(struct ipm_table *table, const MPI_Request *request) {
  struct ipm_slot *slot = request ? ipm_handles_find(&known_requests, KEY(*request)) : NULL;
  if (slot) drop_request(table, slot);
}

static struct ipm_row *remember(struct ipm_call *call, MPI_Request request, enum role role, uint64_t bytes) {
  if (ipm_peer_in(call->call_word) == IPM_NULL_PEER) return NULL;
  struct ipm_row *record = track(&known_requests, KEY(request), call, role, bytes);
  if (record) record->active = false;
  return record;
}

void remember_send(struct ipm_call *call, MPI_Request request) {
  remember(call, request, PERSISTENT_SEND, call->bytes);
}

void remember_receive(struct ipm_call *call, MPI_Request request, struct ranks *ranks, int source) {
  struct ipm_row *record = remember(call, request, PERSISTENT_RECEIVE, 0);
  if (record && source == MPI_ANY_SOURCE) record->detail = hold_ranks(ranks);
}

void remember_partitioned_receive(struct ipm_call *call, MPI_Request request, uint64_t bytes) {
  remember(call, request, PARTITIONED_RECEIVE, bytes);
}

void remember_neighbours(struct ipm_call *call, MPI_Request request, struct ranks *ranks, MPI_Comm comm,
                         struct blocks blocks) {
  IPM_KEEP_ERRNO();
  int count;
  const int *neighbours = neighbours_of(ranks, comm, &count);
  struct message *messages = calloc(count + 1, sizeof *messages);
  struct ipm_row *record = messages ? remember(call, request, PERSISTENT_NEIGHBOURS, count) : NULL;
  if (!record) {
    free(messages);
    ipm_note_loss(IPM_LOST_CALLS);
    return;
  }
  for (int at = 0; at < count; at++)
    messages[at] = (struct message){neighbours[at], neighbours[at] == IPM_NULL_PEER ? 0 : block_at(blocks, at)};
  record->detail = messages;
}

static void start_request(struct ipm_call *call, struct ipm_row *record) {
  const struct message *messages = record->detail;
  if (record->role == PERSISTENT_SEND) {
    ipm_call_add_message(call, IPM_SENT, ipm_peer_in(record->call_word), ipm_get(&record->bytes));
  } else if (record->role == PERSISTENT_NEIGHBOURS) {
    for (size_t at = 0; at < ipm_get(&record->bytes); at++)
      ipm_call_add_message(call, IPM_SENT, messages[at].peer, messages[at].bytes);
  } else if (is_persistent(record)) {
    record->call_word =
        ipm_with_peer(call->call_word, ipm_peer_in(record->call_word)); /* for the region that starts it */
    record->active = !(call->mode & IPM_MUTED);
  }
}

void start_requests(struct ipm_call *call, int count, const MPI_Request *requests) {
  for (int at = 0; at < count; at++) {
    struct ipm_slot *slot = ipm_handles_find(&known_requests, KEY(requests[at]));
    if (slot) start_request(call, slot->object);
  }
}
