#include "mpi/completion.h"

void *room_for_many(struct ipm_call *call, int count, const MPI_Request *requests) {
  IPM_KEEP_ERRNO();
  void *room = malloc(count * (sizeof(struct claim) + sizeof(MPI_Status)));
  if (room) return room;
  ipm_note_loss(IPM_LOST_CALLS);
  for (int at = 0; at < count; at++) free_request(call, &requests[at]);
  return NULL;
}

/* A request whose handle is gone though nothing settled it has failed. */
void release_claims(struct ipm_call *call, struct awaited *awaited) {
  for (int at = 0; at < awaited->count; at++) {
    struct claim claim = awaited->claims[at];
    if (claim.slot && awaited->requests[at] == MPI_REQUEST_NULL)
      drop_request(call, claim.slot);
    else if (claim.slot)
      ipm_slot_name(claim.slot, claim.key);
  }
}

/* Only then do the statuses say which requests succeeded. */
static bool errors_are_in_statuses(int error) {
  int class = MPI_SUCCESS;
  REAL(MPI_Error_class)(error, &class);
  return class == MPI_ERR_IN_STATUS;
}

void complete_despite_errors(struct ipm_call *call, struct awaited *awaited, int error, const MPI_Status *statuses) {
  if (!awaited->claimed || !errors_are_in_statuses(error)) return;
  for (int at = 0; at < awaited->count; at++) {
    const struct claim *claim = &awaited->claims[at];
    bool is_over = claim->slot && (awaited->requests[at] == MPI_REQUEST_NULL ||
                                   ((const struct ipm_row *)claim->slot->object)->role >= PERSISTENT_RECEIVE);
    if (is_over && statuses[at].MPI_ERROR == MPI_SUCCESS) complete(call, awaited, at, &statuses[at]);
  }
}

void complete_some(struct ipm_call *call, struct awaited *awaited, int error, const int *count, const int *indices,
                   const MPI_Status *statuses) {
  if (awaited->claimed && (error == MPI_SUCCESS || errors_are_in_statuses(error)))
    for (int at = 0; at < *count; at++)
      if (error == MPI_SUCCESS || statuses[at].MPI_ERROR == MPI_SUCCESS)
        complete(call, awaited, indices[at], &statuses[at]);
  end_waiting(call, awaited);
}
