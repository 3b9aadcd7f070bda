/* MPI_Waitall with the profiler's statuses in the place of MPI_STATUSES_IGNORE.
 *
 * If a request fails, most MPIs end that call differently with statuses and without. The program gets what it would
 * have got without. */
#pragma once

#include "modules/mpi/backend/completion.h"

#pragma GCC visibility push(hidden)

/* If MPI hides that a watched request has failed, this leaves that in its status and in the thread's `hidden_error`. */
int wait_as_without_statuses(const struct watched *first, const struct watched *end, int count, MPI_Request *requests,
                             MPI_Status *statuses);

IPM_SLOW_PATH void free_pending_requests(const struct watched *first, const struct watched *end, int error, int count,
                                         MPI_Request *requests, MPI_Status *statuses);

#pragma GCC visibility pop

IPM_INLINE int wait_for_all(const struct awaited *awaited, int count, MPI_Request *requests, MPI_Status *statuses) {
#ifdef HAS_OPEN_MPI_ABI
  if (IPM_UNLIKELY(!ipm_equals(&statuses_may_matter, false)) && statuses == awaited->spare)
    return wait_as_without_statuses(awaited->first, awaited->end, count, requests, statuses);
#endif
  (void)awaited;
  return REAL(MPI_Waitall)(count, requests, statuses);
}

IPM_INLINE void end_wait_for_all(struct ipm_call *call, struct awaited *awaited, int error, int count,
                                 MPI_Request *requests, MPI_Status *statuses) {
#ifdef HAS_OPEN_MPI_ABI
  (void)count, (void)requests;
  error = hidden_error_or(call->thread, error);
#else
  if (IPM_UNLIKELY(error != MPI_SUCCESS) && statuses == awaited->spare)
    free_pending_requests(awaited->first, awaited->end, error, count, requests, statuses);
#endif
  complete_all(call, awaited, error, NULL, statuses);
}
