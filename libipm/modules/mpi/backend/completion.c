#include "modules/mpi/backend/completion.h"

void *room_for_many(struct ipm_table *table, int count, const MPI_Request *requests) {
  IPM_KEEP_ERRNO();
  void *room = malloc(count * (sizeof(struct watched) + sizeof(MPI_Status) + sizeof(MPI_Request)));
  if (room) return room;
  ipm_note_loss(IPM_LOST_CALLS);
  for (int at = 0; at < count; at++) free_request(table, &requests[at]);
  return NULL;
}

void free_room(void *room) {
  IPM_KEEP_ERRNO();
  free(room);
}

struct watched *add_all_followed(struct watched *list, const MPI_Request *requests, int first, int end) {
  for (int at = first; at < end; at++) list = add_if_followed(list, requests[at], at);
  return list;
}

int last_source(int count, const MPI_Request *requests) {
  for (int at = count - 1; at >= count - REQUESTS_ON_STACK; at--) {
    const struct ipm_slot *slot =
        requests[at] == MPI_REQUEST_NULL ? NULL : ipm_handles_find(&known_requests, KEY(requests[at]));
    if (slot) return ipm_peer_in(((const struct ipm_row *)slot->object)->call_word);
  }
  return IPM_NO_PEER;
}

bool errors_are_in_statuses(int error) {
  int class = MPI_SUCCESS;
  REAL(MPI_Error_class)(error, &class);
  return class == MPI_ERR_IN_STATUS;
}

void complete_despite_errors(struct ipm_table *table, struct watched *first, struct watched *end,
                             const MPI_Request *requests, const MPI_Status *statuses) {
  for (const struct watched *request = first; request < end; request++) {
    bool is_over = requests[request->index] == MPI_REQUEST_NULL || is_persistent(request->slot->object);
    if (statuses && is_over && statuses[request->index].MPI_ERROR == MPI_SUCCESS)
      complete_request(table, request->slot, request->key, &statuses[request->index]);
    else
      stop_watching(table, request, requests);
  }
}

static int against_index(const void *index, const void *request) {
  return *(const int *)index - (int)((const struct watched *)request)->index;
}

static struct watched *watched_at(const struct awaited *awaited, int index) {
  size_t count = awaited->end - awaited->first;
  return count ? bsearch(&index, awaited->first, count, sizeof *awaited->first, against_index) : NULL;
}

void note_arrivals(struct ipm_call *call, struct awaited *awaited, int count, const int *indices,
                   const MPI_Status *statuses) {
  for (int at = 0; at < count; at++) {
    const struct watched *request = watched_at(awaited, indices ? indices[at] : at);
    if (request) note_arrival(&call->thread->table, request->slot->object, &statuses[at]);
  }
  stop_watching_all(awaited->first, awaited->end, awaited->requests);
  end_waiting(call, awaited);
}

void complete_some(struct ipm_call *call, struct awaited *awaited, int error, const int *count, const int *indices,
                   const MPI_Status *statuses) {
  struct ipm_table *table = &call->thread->table;
  for (int at = 0; awaited->copy && error == MPI_SUCCESS && at < *count; at++) {
    struct watched one;
    if (add_if_followed(&one, awaited->copy[indices[at]], at) != &one)
      complete_request(table, one.slot, one.key, &statuses[at]);
  }
  watch_late(awaited, 0, error == MPI_SUCCESS ? 0 : awaited->count);
  bool has_statuses = awaited->first != awaited->end && (error == MPI_SUCCESS || errors_are_in_statuses(error));
  for (int at = 0; has_statuses && at < *count; at++) {
    struct watched *request = watched_at(awaited, indices[at]);
    if (!request || (error != MPI_SUCCESS && statuses[at].MPI_ERROR != MPI_SUCCESS)) continue;
    complete_request(table, request->slot, request->key, &statuses[at]);
    request->slot = NULL;
  }
  for (const struct watched *request = awaited->first; request < awaited->end; request++)
    if (request->slot) stop_watching(table, request, awaited->requests);
  end_waiting(call, awaited);
}

void stop_watching_all(const struct watched *first, const struct watched *end, const MPI_Request *requests) {
  for (const struct watched *request = first; request < end; request++)
    stop_watching(&ipm_this_thread()->table, request, requests);
}
