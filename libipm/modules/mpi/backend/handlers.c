#include "modules/mpi/backend/handlers.h"

#include "modules/mpi/backend/version.h"

/* A handler gets no state, so each of the program's functions needs a relay of its own. */
#define RELAYS(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11) X(12) X(13) X(14) X(15)
enum { RELAY_COUNT = 16 };

atomic_bool has_callbacks;
static error_handler *_Atomic handlers[RELAY_COUNT];

static void relay(error_handler *handler, void *handle, int *error) {
  struct ipm_thread *thread = ipm_this_thread();
  enum ipm_doing doing = thread ? ipm_thread_doing(thread) : IPM_IN_PROGRAM;
  int given = *error;
  if (doing != IPM_IN_PROFILER || !ipm_is_running(ipm_state())) handler(handle, error, NULL);
  if (doing != IPM_IN_PROGRAM) note_hidden_error(thread, given);
}

#define DEFINE_RELAY(at) \
  static void relay_##at(void *handle, int *error, ...) { relay(handlers[at], handle, error); }
RELAYS(DEFINE_RELAY)

error_handler *relay_to(error_handler *handler) {
#define NAME_RELAY(at) relay_##at,
  static error_handler *const relays[RELAY_COUNT] = {RELAYS(NAME_RELAY)};
  note_callbacks();
  if (!handler || !is_newer_mpich()) return handler;
  for (int at = 0; at < RELAY_COUNT; at++) {
    error_handler *taken_by = NULL;
    if (atomic_compare_exchange_strong(&handlers[at], &taken_by, handler) || taken_by == handler) return relays[at];
  }
  return handler;
}
