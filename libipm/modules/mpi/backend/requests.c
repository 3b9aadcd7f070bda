#include "modules/mpi/backend/requests.h"

#include <stdlib.h>

struct ipm_handles known_requests;
bool threads_may_contend = true;
atomic_bool has_persistent_requests;
ipm_number statuses_may_matter = true;

/* Whether the call that made the request is still to be recorded. */
static bool holds_call(const struct ipm_row *record) { return !is_persistent(record) && record->role != EXCHANGE; }

static void drop_detail(struct ipm_row *record) {
  if (record->role == PERSISTENT_COLLECTIVE)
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
  bool held_call = holds_call(record);
  uint64_t bytes = record->role == ARRIVED ? ipm_get(&record->bytes) : 0;
  drop_detail(record);
  record->role = POSTED_RECEIVE;
  if (held_call)
    record_request(table, slot, record->call_word, bytes);
  else
    ipm_slot_name(slot, IPM_SLOT_FREE);
}

void drop_failed_request(struct ipm_table *table, struct ipm_slot *slot) {
  struct ipm_row *record = slot->object;
  if (record->role == ARRIVED) record->role = POSTED_RECEIVE;
  record->call_word &= ~IPM_RECEIVED;
  drop_request(table, slot);
}

/* A request that failed earlier has an empty status. Open MPI may not say that one was too short. */
static bool holds_message(const struct ipm_row *record, const MPI_Status *status) {
  return !status_is_cancelled(status) && status->MPI_TAG != MPI_ANY_TAG &&
         status_bytes(status) <= ipm_get(&record->bytes);
}

static void end_round(struct ipm_table *table, struct ipm_row *record, const MPI_Status *status) {
  bool is_partitioned = record->role == PARTITIONED_RECEIVE;
  if (record->active && (is_partitioned || holds_message(record, status)))
    ipm_table_add_message(table, IPM_RECEIVED, ipm_region_in(record->call_word), source_of(record, status),
                          is_partitioned ? ipm_get(&record->bytes) : status_bytes(status));
  record->active = false;
}

void note_arrival(struct ipm_table *table, struct ipm_row *record, const MPI_Status *status) {
  if (holds_call(record))
    take_status(record, status);
  else
    end_round(table, record, status);
}

void complete_request_slowly(struct ipm_table *table, struct ipm_slot *slot, uintptr_t key, const MPI_Status *status) {
  note_arrival(table, slot->object, status);
  if (is_persistent(slot->object))
    ipm_slot_name(slot, key);
  else
    drop_request(table, slot);
}

void free_request(struct ipm_table *table, const MPI_Request *request) {
  struct ipm_slot *slot = request ? ipm_handles_find(&known_requests, KEY(*request)) : NULL;
  if (slot) drop_request(table, slot);
}

/* MPICH gives this request the status of whichever had its memory before. */
void post_exchange(struct ipm_call *call, MPI_Request request, struct ranks *ranks, int source) {
#ifdef OPEN_MPI
  if (source == MPI_PROC_NULL || (call->mode & IPM_MUTED)) return;
  struct ipm_row *record = track(&known_requests, KEY(request), call, EXCHANGE, UINT64_MAX);
  if (!record) return;
  record->call_word = ipm_with_peer(call->call_word, rank_peer(ranks, source));
  record->active = true;
  if (source == MPI_ANY_SOURCE) record->detail = hold_ranks(ranks);
#else
  (void)call, (void)request, (void)ranks, (void)source;
#endif
}
