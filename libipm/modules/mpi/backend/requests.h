/* The requests that matter to the profile: those that wait for their size, and persistent ones that move messages.
 * Each has a record, so a receive that is still posted when the job dies is not lost. */
#pragma once

#include "modules/mpi/backend/sizes.h"

#pragma GCC visibility push(hidden)

enum role {
  POSTED_RECEIVE,  /* also the role of a free record, whose `detail` is NULL */
  POSTED_WILDCARD, /* `detail` is the communicator's ranks, as for any receive from MPI_ANY_SOURCE */
  POSTED_FILE_ACCESS,
  ARRIVED,            /* known to be complete, with its bytes and peer in place */
  EXCHANGE,           /* the receive of an MPI_Isendrecv, whose row is its send's */
  PERSISTENT_RECEIVE, /* `bytes` is the room in its buffer */
  PARTITIONED_RECEIVE,
  PERSISTENT_SEND,
  PERSISTENT_COLLECTIVE, /* `detail` lists the messages of one that goes to neighbours */
};

extern struct ipm_handles known_requests;
extern bool threads_may_contend;
extern atomic_bool has_persistent_requests;
extern ipm_number statuses_may_matter; /* to what Open MPI's MPI_Waitall does; see wait_all.h */

/* Both record what is known of a request that is gone, and free its slot, which the caller has hidden. */
IPM_SLOW_PATH void drop_request(struct ipm_table *table, struct ipm_slot *slot);
IPM_SLOW_PATH void drop_failed_request(struct ipm_table *table, struct ipm_slot *slot);

void post_exchange(struct ipm_call *call, MPI_Request request, struct ranks *ranks, int source);
void free_request(struct ipm_table *table, const MPI_Request *request);

/* The program has seen the request complete, and may now free it without a Wait. */
void note_arrival(struct ipm_table *table, struct ipm_row *record, const MPI_Status *status);

/* Gives a request its size and source, and records it. */
IPM_SLOW_PATH void complete_request_slowly(struct ipm_table *table, struct ipm_slot *slot, uintptr_t key,
                                           const MPI_Status *status);

#pragma GCC visibility pop

IPM_INLINE bool is_persistent(const struct ipm_row *record) {
  return record->role == PERSISTENT_RECEIVE || record->role == PARTITIONED_RECEIVE || record->role == PERSISTENT_SEND ||
         record->role == PERSISTENT_COLLECTIVE;
}

/* MPI-IO may leave a status as it found it when nothing was asked for. */
IPM_INLINE uint64_t bytes_moved(const MPI_Status *status, uint64_t asked_for) {
  return asked_for && status_bytes(status) < asked_for ? status_bytes(status) : asked_for;
}

/* Follows a request from here on. NULL without memory; then the call is recorded as it stands. */
IPM_INLINE struct ipm_row *track(struct ipm_handles *table, uintptr_t key, const struct ipm_call *call, enum role role,
                                 uint64_t bytes) {
  struct ipm_slot *slot = ipm_handles_hold(table, key, threads_may_contend);
  if (IPM_UNLIKELY(!slot)) return NULL;
  if (IPM_UNLIKELY(!slot->object)) slot->object = ipm_table_new_request(&call->thread->table);
  struct ipm_row *record = slot->object;
  if (IPM_LIKELY(record)) {
    if (IPM_UNLIKELY(!(call->call_word & IPM_ON_MAIN))) record->head.id = call->thread->table.thread;
    record->site_word = call->site_word;
    record->call_word = call->call_word;
  }
  if (record && role != POSTED_RECEIVE) {
    ipm_set(&record->bytes, bytes);
    record->role = role;
  }
  ipm_slot_name(slot, record ? key : IPM_SLOT_FREE);
  return record;
}

/* Moves a call into its request's record, where it stays until its size is known. */
IPM_INLINE struct ipm_row *post(struct ipm_handles *table, uintptr_t key, struct ipm_call *call, enum role role,
                                uint64_t bytes) {
  struct ipm_row *record = IPM_UNLIKELY(call->mode & IPM_MUTED) ? NULL : track(table, key, call, role, bytes);
  if (IPM_UNLIKELY(!record)) return NULL;
  call->span = (int64_t)ipm_call_ticks(call); /* so that the timeline need not test it again */
  ipm_set(&record->ticks, call->span);
  ipm_set(&record->count, 1);
  call->mode |= IPM_POSTED;
  return record;
}

/* A receive from MPI_PROC_NULL is complete already, and shares its handle with other such requests. */
IPM_INLINE void post_receive(struct ipm_call *call, MPI_Request request, struct ranks *ranks, int source) {
  if (IPM_LIKELY(ipm_peer_in(call->call_word) >= 0)) {
    post(&known_requests, KEY(request), call, POSTED_RECEIVE, 0);
  } else if (ipm_peer_in(call->call_word) != IPM_NULL_PEER) {
    struct ipm_row *record = post(&known_requests, KEY(request), call, POSTED_RECEIVE, 0);
    if (source != MPI_ANY_SOURCE || !record || !ranks) return;
    record->role = POSTED_WILDCARD;
    record->detail = hold_ranks(ranks);
  }
}

IPM_INLINE void note_request(const struct ipm_call *call, MPI_Request request, bool has_one_peer) {
  call->thread->last_request = KEY(request);
  call->thread->last_requests_peer = has_one_peer ? ipm_peer_in(call->call_word) : IPM_NO_PEER;
}

/* The thread that completes a request records it, in the region and to the thread that posted it. */
IPM_INLINE void record_request(struct ipm_table *table, struct ipm_slot *slot, uint64_t call_word, uint64_t bytes) {
  struct ipm_row *record = slot->object;
  ipm_table_add(table, record->site_word, call_word, bytes, ipm_own(&record->ticks));
  ipm_set(&record->count, 0);
  ipm_slot_name(slot, IPM_SLOT_FREE);
}

IPM_INLINE void complete_request(struct ipm_table *table, struct ipm_slot *slot, uintptr_t key,
                                 const MPI_Status *status) {
  struct ipm_row *record = slot->object;
  if (IPM_LIKELY(record->role == POSTED_RECEIVE) && IPM_LIKELY(!status_is_cancelled(status)))
    record_request(table, slot, record->call_word | IPM_RECEIVED, status_bytes(status));
  else
    complete_request_slowly(table, slot, key, status);
}
