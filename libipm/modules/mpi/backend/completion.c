#include "modules/mpi/backend/completion.h"

void *room_for_many(struct ipm_table *table, int count, const MPI_Request *requests) {
  IPM_KEEP_ERRNO();
  void *room = malloc(count * (sizeof(struct watched) + sizeof(MPI_Status)));
  if (room) return room;
  ipm_note_loss(IPM_LOST_CALLS);
  for (int at = 0; at < count; at++) free_request(table, &requests[at]);
  return NULL;
}

/* Only then do the statuses say which requests succeeded. */
static bool errors_are_in_statuses(int error) {
  int class = MPI_SUCCESS;
  REAL(MPI_Error_class)(error, &class);
  return class == MPI_ERR_IN_STATUS;
}

void complete_despite_errors(struct ipm_table *table, struct watched *first, struct watched *end,
                             const MPI_Request *requests, int error, const MPI_Status *statuses) {
  bool has_statuses = first < end && errors_are_in_statuses(error);
  for (const struct watched *request = first; request < end; request++) {
    bool is_over = requests[request->index] == MPI_REQUEST_NULL || is_persistent(request->slot->object);
    if (has_statuses && is_over && statuses[request->index].MPI_ERROR == MPI_SUCCESS)
      complete_request_slowly(table, request->slot, request->key, &statuses[request->index]);
    else
      stop_watching(table, request, requests);
  }
}

static int against_index(const void *index, const void *request) {
  return *(const int *)index - (int)((const struct watched *)request)->index;
}

void complete_some(struct ipm_call *call, struct awaited *awaited, int error, const int *count, const int *indices,
                   const MPI_Status *statuses) {
  struct ipm_table *table = &call->thread->table;
  size_t watched = awaited->end - awaited->first;
  bool has_statuses = watched && (error == MPI_SUCCESS || errors_are_in_statuses(error));
  for (int at = 0; has_statuses && at < *count; at++) {
    struct watched *request = bsearch(&indices[at], awaited->first, watched, sizeof *request, against_index);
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
    stop_watching(&ipm_this_thread->table, request, requests);
}
