/* The program's own error handlers.
 *
 * Once one has run, MPICH 5 returns MPI_SUCCESS from the call that failed. A wrapper that believed it would ask MPI
 * about bad handles, and so run the handler again. So there IPM stands between MPI and the handler, and notes the
 * error. */
#pragma once

#include "modules/mpi/backend/abi.h"

typedef void error_handler(void *handle, int *error, ...);

/* Whether the program has any function that MPI may call from inside a Wait or Test. */
extern __attribute__((visibility("hidden"))) atomic_bool has_callbacks;
IPM_INLINE void note_callbacks(void) { has_callbacks = true; }

/* What to give MPI in the handler's place. It does not pass on the errors of the profiler's own calls. */
error_handler *relay_to(error_handler *handler);
#define RELAY(handler) ((handler) = (__typeof__(handler))relay_to((error_handler *)(handler)))

/* The error is kept negated, so that it differs from whatever MPI returns, and one comparison finds success. */
IPM_INLINE void note_hidden_error(struct ipm_thread *thread, int error) { thread->hidden_error = -error; }

IPM_INLINE int hidden_error_or(struct ipm_thread *thread, int returned) {
  if (IPM_LIKELY(returned == thread->hidden_error)) return MPI_SUCCESS;
  int error = returned != MPI_SUCCESS ? returned : -thread->hidden_error;
  thread->hidden_error = 0;
  return error;
}

/* The error of the call that has just returned. */
IPM_INLINE int error_of(struct ipm_thread *thread, int returned) {
#ifdef OPEN_MPI
  (void)thread;
  return returned;
#else
  return hidden_error_or(thread, returned);
#endif
}
