/* The Wait and Test families.
 *
 * MPI overwrites a completed request's handle, and another thread may be given that handle at once. So the
 * requests are looked up before the call, and hidden until it is known which of them completed.
 *
 * A call that may complete few of many would so cost several times what it does bare. Where nothing else can get a
 * handle meanwhile, it only copies them, and looks up afterwards those that have completed. */
#pragma once

#include <stdlib.h>

#include "modules/mpi/backend/handlers.h"
#include "modules/mpi/backend/requests.h"

enum { REQUESTS_ON_STACK = 32 };

/* A request that the profile follows, and that this call may complete. */
struct watched {
  struct ipm_slot *slot; /* NULL once it is complete */
  uintptr_t key;
  ptrdiff_t index;
};

struct awaited {
  struct watched *first, *end; /* in the order of their requests */
  const MPI_Request *requests;
  const MPI_Request *copy; /* of the handles, as long as they are yet to be looked up */
  int count;
  void *heap;
  MPI_Status *spare;
};

struct room_for_few {
  struct watched watched[REQUESTS_ON_STACK];
  MPI_Status statuses[REQUESTS_ON_STACK];
};

/* Room for that many watched requests, statuses and handles. Without memory it stops following the requests, and
 * returns NULL. */
IPM_SLOW_PATH void *room_for_many(struct ipm_table *table, int count, const MPI_Request *requests);
IPM_SLOW_PATH void free_room(void *room);

void complete_some(struct ipm_call *call, struct awaited *awaited, int error, const int *count, const int *indices,
                   const MPI_Status *statuses);

/* Only after such an error do the statuses say which requests succeeded. */
IPM_SLOW_PATH bool errors_are_in_statuses(int error);

/* `statuses` is NULL where they say nothing. */
IPM_SLOW_PATH void complete_despite_errors(struct ipm_table *table, struct watched *first, struct watched *end,
                                           const MPI_Request *requests, const MPI_Status *statuses);

/* For MPI_Request_get_status and its like, which have seen `count` requests complete and leave them all alive. Without
 * `indices`, those are the first ones. */
void note_arrivals(struct ipm_call *call, struct awaited *awaited, int count, const int *indices,
                   const MPI_Status *statuses);

IPM_SLOW_PATH void stop_watching_all(const struct watched *first, const struct watched *end,
                                     const MPI_Request *requests);

IPM_SLOW_PATH struct watched *add_all_followed(struct watched *list, const MPI_Request *requests, int first, int end);

/* The source of a receive among the last few, or IPM_NO_PEER. */
IPM_SLOW_PATH int last_source(int count, const MPI_Request *requests);

IPM_INLINE bool are_few(int count, const MPI_Request *requests) {
  return count > 0 && count <= REQUESTS_ON_STACK && requests;
}

/* Returns the new end of the list. */
IPM_INLINE struct watched *add_if_followed(struct watched *end, MPI_Request request, ptrdiff_t index) {
  uintptr_t key = KEY(request);
  struct ipm_slot *slot = ipm_handles_find(&known_requests, key);
  if (!slot) return end;
  ipm_slot_name(slot, IPM_SLOT_HELD);
  end->slot = slot;
  end->key = key;
  end->index = index;
  return end + 1;
}

IPM_INLINE void watch(struct ipm_call *call, struct awaited *awaited, struct room_for_few *few, int count,
                      const MPI_Request *requests, bool may_complete_few) {
  awaited->spare = few->statuses;
  awaited->first = awaited->end = few->watched;
  awaited->requests = requests;
  awaited->copy = awaited->heap = NULL;
  awaited->count = count;
  if (IPM_UNLIKELY(!are_few(count, requests))) {
    awaited->heap = requests && count > 0 ? room_for_many(&call->thread->table, count, requests) : NULL;
    if (!awaited->heap) return;
    awaited->first = awaited->end = awaited->heap;
    awaited->spare = (MPI_Status *)(awaited->first + count);
    if (may_complete_few && !threads_may_contend && !has_callbacks) {
      awaited->copy = memcpy(awaited->spare + count, requests, count * sizeof(MPI_Request));
      return;
    }
  }
  struct watched *end = awaited->first;
  for (ptrdiff_t at = 0; at < count; at++) end = add_if_followed(end, requests[at], at);
  awaited->end = end;
}

/* After the call: looks up those from `first` to before `end`, where that was put off. */
IPM_INLINE void watch_late(struct awaited *awaited, int first, int end) {
  if (IPM_LIKELY(!awaited->copy)) return;
  awaited->end = add_all_followed(awaited->first, awaited->copy, first, end);
  awaited->copy = NULL;
}

/* Returns the statuses to pass to MPI: the program's, or spare ones where it ignores them and some are needed.
 * While the call lasts, its peer is whom it waits for. */
IPM_INLINE MPI_Status *await(struct ipm_call *call, const struct awaited *awaited, int count, MPI_Status *statuses) {
  const MPI_Request *requests = awaited->requests;
  if (IPM_UNLIKELY(awaited->copy)) {
    ipm_call_set_peer(call, last_source(count, requests));
    return statuses == MPI_STATUS_IGNORE ? awaited->spare : statuses;
  }
  if (awaited->end == awaited->first) {
    if (count > 0 && requests && (uint32_t)KEY(requests[count - 1]) == call->thread->last_request)
      ipm_call_set_peer(call, call->thread->last_requests_peer);
    return statuses;
  }
  ipm_call_set_peer(call, ipm_peer_in(((const struct ipm_row *)awaited->first->slot->object)->call_word));
  return statuses == MPI_STATUS_IGNORE ? awaited->spare : statuses; /* the same as MPI_STATUSES_IGNORE, in every ABI */
}

/* Requests are still watched only where an error handler has thrown. */
IPM_INLINE void free_awaited(struct awaited *awaited) {
  watch_late(awaited, 0, awaited->count);
  if (IPM_UNLIKELY(awaited->first != awaited->end)) stop_watching_all(awaited->first, awaited->end, awaited->requests);
  if (IPM_UNLIKELY(awaited->heap)) free_room(awaited->heap);
}

#define WATCH(count, requests, may_complete_few)                 \
  struct room_for_few few;                                       \
  __attribute__((cleanup(free_awaited))) struct awaited awaited; \
  watch(call, &awaited, &few, count, requests, may_complete_few)

#define AWAIT(count, requests, statuses) \
  WATCH(count, requests, false);         \
  (statuses) = await(call, &awaited, count, statuses)

#define AWAIT_ANY(count, requests, statuses) \
  WATCH(count, requests, true);              \
  (statuses) = await(call, &awaited, count, statuses)

/* A request whose handle is gone though it never completed has failed. */
IPM_INLINE void stop_watching(struct ipm_table *table, const struct watched *request, const MPI_Request *requests) {
  if (IPM_UNLIKELY(requests[request->index] == MPI_REQUEST_NULL))
    drop_failed_request(table, request->slot);
  else
    ipm_slot_name(request->slot, request->key);
}

IPM_INLINE void end_waiting(struct ipm_call *call, struct awaited *awaited) {
  awaited->end = awaited->first;
  ipm_call_recall_key(call);
  ipm_call_set_peer(call, IPM_NO_PEER);
}

/* `index` is negative, as MPI_UNDEFINED is, if none completed. */
IPM_INLINE void complete_one(struct ipm_call *call, struct awaited *awaited, int error, int index,
                             const MPI_Status *status) {
  for (const struct watched *request = awaited->first; request != awaited->end; request++)
    if (error == MPI_SUCCESS && request->index == index)
      complete_request(&call->thread->table, request->slot, request->key, status);
    else
      stop_watching(&call->thread->table, request, awaited->requests);
  end_waiting(call, awaited);
}

/* A call that fails may have been given bad pointers, so these read their results only after success. */
IPM_INLINE void complete_one_if(struct ipm_call *call, struct awaited *awaited, int error, const int *flag,
                                const MPI_Status *status) {
  complete_one(call, awaited, error, error == MPI_SUCCESS && *flag ? 0 : -1, status);
}

IPM_INLINE void complete_any(struct ipm_call *call, struct awaited *awaited, int error, const int *index,
                             const MPI_Status *status) {
  int at = error == MPI_SUCCESS ? *index : -1;
  watch_late(awaited, at < 0 ? 0 : at, error != MPI_SUCCESS ? awaited->count : at < 0 ? 0 : at + 1);
  complete_one(call, awaited, error, at, status);
}

/* `flag` is NULL for a call that waits. */
IPM_INLINE void complete_all(struct ipm_call *call, struct awaited *awaited, int error, const int *flag,
                             const MPI_Status *statuses) {
  struct ipm_table *table = &call->thread->table;
  watch_late(awaited, 0, error != MPI_SUCCESS || !flag || *flag ? awaited->count : 0);
  if (IPM_UNLIKELY(error != MPI_SUCCESS))
    complete_despite_errors(table, awaited->first, awaited->end, awaited->requests,
                            errors_are_in_statuses(error) ? statuses : NULL);
  else
    for (const struct watched *request = awaited->first; request != awaited->end; request++)
      if (!flag || *flag)
        complete_request(table, request->slot, request->key, &statuses[request->index]);
      else
        ipm_slot_name(request->slot, request->key);
  end_waiting(call, awaited);
}
