#include "mpi/completion.h"

void *room_for_many(struct ipm_table *table, int count, const MPI_Request *requests) {
  IPM_KEEP_ERRNO();
  void *room = malloc(count * (sizeof(struct claim) + sizeof(MPI_Status)));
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

void complete_despite_errors(struct ipm_table *table, struct claim *first, struct claim *end,
                             const MPI_Request *requests, int error, const MPI_Status *statuses) {
  bool has_statuses = first < end && errors_are_in_statuses(error);
  for (const struct claim *claim = first; claim < end; claim++) {
    bool is_over = requests[claim->index] == MPI_REQUEST_NULL || is_persistent(claim->slot->object);
    if (has_statuses && is_over && statuses[claim->index].MPI_ERROR == MPI_SUCCESS)
      settle_slowly(table, claim->slot, claim->key, &statuses[claim->index]);
    else
      release_claim(table, claim, requests);
  }
}

static int against_index(const void *index, const void *claim) {
  return *(const int *)index - (int)((const struct claim *)claim)->index;
}

void complete_some(struct ipm_call *call, struct awaited *awaited, int error, const int *count, const int *indices,
                   const MPI_Status *statuses) {
  struct ipm_table *table = &call->thread->table;
  size_t claims = awaited->end - awaited->first;
  bool has_statuses = claims && (error == MPI_SUCCESS || errors_are_in_statuses(error));
  for (int at = 0; has_statuses && at < *count; at++) {
    struct claim *claim = bsearch(&indices[at], awaited->first, claims, sizeof *claim, against_index);
    if (!claim || (error != MPI_SUCCESS && statuses[at].MPI_ERROR != MPI_SUCCESS)) continue;
    settle(table, claim->slot, claim->key, &statuses[at]);
    claim->slot = NULL;
  }
  for (const struct claim *claim = awaited->first; claim < awaited->end; claim++)
    if (claim->slot) release_claim(table, claim, awaited->requests);
  end_waiting(call, awaited);
}

void abandon_claims(const struct claim *first, const struct claim *end, const MPI_Request *requests) {
  for (const struct claim *claim = first; claim < end; claim++) release_claim(&ipm_this_thread->table, claim, requests);
}
