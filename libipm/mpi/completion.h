/* The Wait and Test families.
 *
 * MPI overwrites a completed request's handle, and another thread may be given that handle at once. So the
 * requests are looked up before the call, and hidden until it is known which of them completed. */
#pragma once

#include <stdlib.h>

#include "mpi/requests.h"

#pragma GCC visibility push(hidden)

enum { REQUESTS_ON_STACK = 32 };

struct claim {
  struct ipm_slot *slot; /* NULL for a request that is not followed, or no longer claimed */
  uintptr_t key;
};

struct awaited {
  int count, claimed;
  const MPI_Request *requests;
  struct claim *claims;
  void *heap;
  struct claim few_claims[REQUESTS_ON_STACK];
  MPI_Status few_statuses[REQUESTS_ON_STACK];
};

/* Room for that many claims and then statuses. Without memory it stops following the requests, and returns NULL. */
void *room_for_many(struct ipm_call *call, int count, const MPI_Request *requests);

void complete_some(struct ipm_call *call, struct awaited *awaited, int error, const int *count, const int *indices,
                   const MPI_Status *statuses);
void complete_despite_errors(struct ipm_call *call, struct awaited *awaited, int error, const MPI_Status *statuses);
void release_claims(struct ipm_call *call, struct awaited *awaited);

#pragma GCC visibility pop

/* Returns the statuses to pass to MPI: the program's, or spare ones where it ignores them and some are needed.
 * While the call lasts, its peer is whom it waits for. */
IPM_INLINE MPI_Status *await(struct ipm_call *call, struct awaited *awaited, int count, const MPI_Request *requests,
                             MPI_Status *statuses) {
  MPI_Status *spare = awaited->few_statuses;
  awaited->claims = awaited->few_claims;
  awaited->heap = NULL;
  if (IPM_UNLIKELY(!requests)) count = 0;
  if (IPM_UNLIKELY(count > REQUESTS_ON_STACK)) {
    awaited->claims = awaited->heap = room_for_many(call, count, requests);
    if (awaited->heap)
      spare = (MPI_Status *)(awaited->claims + count);
    else
      count = 0;
  }
  int claimed = 0, peer = IPM_NO_PEER;
  for (int at = count - 1; at >= 0; at--) {
    uintptr_t key = KEY(requests[at]);
    struct ipm_slot *slot = ipm_handles_find(&known_requests, key);
    awaited->claims[at] = (struct claim){slot, key};
    if (!slot) continue;
    ipm_slot_name(slot, IPM_SLOT_HELD);
    peer = ipm_peer_in(((const struct ipm_row *)slot->object)->what);
    claimed++;
  }
  for (int at = 0; !claimed && peer < 0 && at < count; at++) {
    const struct ipm_recent *recent = recent_request(call->thread, awaited->claims[at].key);
    if (recent->handle == awaited->claims[at].key) peer = recent->peer;
  }
  ipm_call_set_peer(call, peer);
  awaited->count = count;
  awaited->claimed = claimed;
  awaited->requests = requests;
  bool is_ignored = statuses == MPI_STATUS_IGNORE; /* the same value as MPI_STATUSES_IGNORE, in every ABI */
  return claimed && is_ignored ? spare : statuses;
}

IPM_INLINE void free_awaited(struct awaited *awaited) {
  if (IPM_UNLIKELY(awaited->heap)) free(awaited->heap);
}

#define AWAIT(count, requests, statuses)                         \
  __attribute__((cleanup(free_awaited))) struct awaited awaited; \
  (statuses) = await(&call, &awaited, count, requests, statuses)

IPM_INLINE void complete(struct ipm_call *call, struct awaited *awaited, int index, const MPI_Status *status) {
  struct claim *claim = &awaited->claims[index];
  if (!claim->slot) return;
  settle(call, claim->slot, claim->key, status);
  claim->slot = NULL;
  awaited->claimed--;
}

IPM_INLINE void end_waiting(struct ipm_call *call, struct awaited *awaited) {
  if (awaited->claimed) release_claims(call, awaited);
  ipm_call_set_peer(call, IPM_NO_PEER);
}

/* `index` is negative, as MPI_UNDEFINED is, if none completed. */
IPM_INLINE void complete_one(struct ipm_call *call, struct awaited *awaited, int index, const MPI_Status *status) {
  if (index >= 0 && index < awaited->count) complete(call, awaited, index, status);
  end_waiting(call, awaited);
}

IPM_INLINE void complete_all(struct ipm_call *call, struct awaited *awaited, int error, bool are_done,
                             const MPI_Status *statuses) {
  if (IPM_UNLIKELY(error != MPI_SUCCESS))
    complete_despite_errors(call, awaited, error, statuses);
  else if (are_done)
    for (int at = 0; awaited->claimed && at < awaited->count; at++) complete(call, awaited, at, &statuses[at]);
  end_waiting(call, awaited);
}
