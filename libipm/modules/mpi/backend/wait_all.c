#include "modules/mpi/backend/wait_all.h"

#include "modules/mpi/backend/version.h"

/* With statuses, the newer MPICHs stop at the first request that failed. Without, they free all the others too. */
void free_pending_requests(const struct watched *first, const struct watched *end, int error, int count,
                           MPI_Request *requests, MPI_Status *statuses) {
  if (!is_newer_mpich() || !errors_are_in_statuses(error)) return;
  IPM_KEEP_ERRNO();
  for (int at = 0; at < count; at++) {
    const struct watched *watched = first < end && first->index == at ? first++ : NULL;
    if (statuses[at].MPI_ERROR != MPI_ERR_PENDING || (watched && is_persistent(watched->slot->object))) continue;
    int is_complete = 0;
    int its_error = error_of(ipm_this_thread(), REAL(MPI_Test)(&requests[at], &is_complete, &statuses[at]));
    if (is_complete || its_error != MPI_SUCCESS)
      statuses[at].MPI_ERROR = its_error;
    else
      error_of(ipm_this_thread(), REAL(MPI_Request_free)(&requests[at]));
  }
}

#ifdef HAS_OPEN_MPI_ABI

static int fail(void *state, MPI_Status *status) {
  *(MPI_Status **)state = status;
  return MPI_ERR_OTHER;
}

static int succeed(void *state, MPI_Status *status) {
  *(MPI_Status **)state = status;
  return MPI_SUCCESS;
}

static int free_nothing(void *state) {
  (void)state;
  return MPI_SUCCESS;
}

static int cancel_nothing(void *state, int is_complete) {
  (void)state, (void)is_complete;
  return MPI_SUCCESS;
}

static bool make_complete_request(MPI_Grequest_query_function *query, MPI_Status **queried, MPI_Request *request) {
  return REAL(MPI_Grequest_start)(query, free_nothing, cancel_nothing, queried, request) == MPI_SUCCESS &&
         REAL(MPI_Grequest_complete)(*request) == MPI_SUCCESS;
}

static void free_copy(MPI_Request **copy) { free(*copy); }

/* Given statuses, the older Open MPI overlooks a persistent request that failed. Once any other has failed, though, it
 * frees all that did, and calls the error handler of the first. */
static int wait_and_report_failures(int count, MPI_Request *requests, MPI_Status *statuses) {
  int returned = REAL(MPI_Waitall)(count, requests, statuses), at = 0;
  while (returned == MPI_SUCCESS && at < count && statuses[at].MPI_ERROR == MPI_SUCCESS) at++;
  if (returned != MPI_SUCCESS || at == count) return returned;

  MPI_Status *queried;
  __attribute__((cleanup(free_copy))) MPI_Request *copy = calloc(count + 1, sizeof(MPI_Request));
  if (!copy || !make_complete_request(fail, &queried, &copy[count])) return returned;
  memcpy(copy, requests, count * sizeof(MPI_Request));
  /* The handler may never return, so the handles that are about to be freed go first. */
  for (; at < count; at++)
    if (statuses[at].MPI_ERROR != MPI_SUCCESS) requests[at] = MPI_REQUEST_NULL;
  return REAL(MPI_Waitall)(count + 1, copy, MPI_STATUSES_IGNORE);
}

/* No function tells whether a request has failed without ending it. But Open MPI keeps a status inside each request,
 * and shows its place to a generalised request's callback. 0 if it did not. */
static size_t find_status_offset(void) {
  enum { LARGEST_OFFSET = 512 };
  MPI_Request request;
  MPI_Status *inside = NULL;
  if (!make_complete_request(succeed, &inside, &request)) return 0;
  uintptr_t start = (uintptr_t)request;
  REAL(MPI_Wait)(&request, MPI_STATUS_IGNORE);
  return (uintptr_t)inside - start < LARGEST_OFFSET ? (uintptr_t)inside - start : 0;
}

static _Atomic size_t status_offset;

static int error_inside(MPI_Request request) {
  return ((const volatile MPI_Status *)((const char *)request + status_offset))->MPI_ERROR;
}

/* Drives MPI on, and says MPI_ERR_PENDING unless the request is complete. An inactive one may hold an old error. */
static int look_at(MPI_Request request, MPI_Status *status) {
  int is_complete = 0;
  REAL(MPI_Request_get_status)(request, &is_complete, status);
  if (!is_complete) return MPI_ERR_PENDING;
  return status->MPI_TAG == MPI_ANY_TAG ? MPI_SUCCESS : error_inside(request);
}

static bool has_failed(MPI_Request request) {
  if (error_inside(request) == MPI_SUCCESS) return false;
  int error = look_at(request, &(MPI_Status){0});
  return error != MPI_SUCCESS && error != MPI_ERR_PENDING;
}

/* Given no statuses, the newer Open MPI overlooks every request that failed. So the statuses are fetched first. That
 * takes as long as the real call would: until all is complete, or anything has failed. */
static void fetch_statuses(const struct watched *first, const struct watched *end, int count,
                           const MPI_Request *requests, MPI_Status *statuses) {
  int other = 0;
  bool any_has_failed = false;
  for (const struct watched *request = first; request < end; request++) {
    MPI_Status *status = &statuses[request->index];
    while ((status->MPI_ERROR = look_at(requests[request->index], status)) == MPI_ERR_PENDING && !any_has_failed) {
      any_has_failed = has_failed(requests[other]);
      other = (other + 1) % count;
    }
  }
  /* Looking at a later request may have completed an earlier one. */
  for (const struct watched *request = first; any_has_failed && request < end; request++)
    statuses[request->index].MPI_ERROR = look_at(requests[request->index], &statuses[request->index]);
}

/* Other threads would spin where they could have slept, and only a real Wait notices that a rank has died. */
static bool may_fetch_statuses(int count, const MPI_Request *requests) {
  if (!ipm_this_thread()->is_main || (tolerates_faults && *tolerates_faults)) return false;
  for (int at = 0; at < count; at++)
    if (!requests[at]) return false;
  if (!status_offset) status_offset = find_status_offset();
  return status_offset != 0;
}

int wait_as_without_statuses(const struct watched *first, const struct watched *end, int count, MPI_Request *requests,
                             MPI_Status *statuses) {
  static _Atomic enum { UNKNOWN, OLDER, NEWER } release;
  if (release == UNKNOWN) {
    release = is_newer_open_mpi() ? NEWER : OLDER;
    statuses_may_matter = release == NEWER;
    if (has_persistent_requests) statuses_may_matter = true;
  }
  if (release == OLDER) return wait_and_report_failures(count, requests, statuses);
  if (!may_fetch_statuses(count, requests)) return REAL(MPI_Waitall)(count, requests, statuses);
  fetch_statuses(first, end, count, requests, statuses);
  int returned = REAL(MPI_Waitall)(count, requests, MPI_STATUSES_IGNORE);
  for (const struct watched *request = first; request < end; request++)
    if (statuses[request->index].MPI_ERROR != MPI_SUCCESS) note_hidden_error(ipm_this_thread(), MPI_ERR_IN_STATUS);
  return returned;
}

#endif
