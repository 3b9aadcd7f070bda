#include "modules/mpi/backend/clean_up.h"

#ifdef MPICH
#define STOPS_AT_FAILURE false
#else
#define STOPS_AT_FAILURE true
#endif

bool is_finalizing;
static void (*end_profile)(void);
static int last_result;

static int copy_nothing(MPI_Comm comm, int key, void *extra, void *value, void *copy, int *is_copied) {
  (void)comm, (void)key, (void)extra, (void)value, (void)copy;
  *is_copied = 0;
  return MPI_SUCCESS;
}

static int end_on_delete(MPI_Comm comm, int key, void *value, void *extra) {
  (void)comm, (void)key, (void)value, (void)extra;
  end_profile();
  return last_result;
}

void end_inside_finalize(void (*end)(void)) {
  int key;
  end_profile = end;
  if (REAL(MPI_Comm_create_keyval)(copy_nothing, end_on_delete, &key, NULL) != MPI_SUCCESS) return;
  REAL(MPI_Comm_set_attr)(MPI_COMM_SELF, key, NULL);
  REAL(MPI_Comm_free_keyval)(&key);
}

/* MPICH's bindings make keys through the C function too, but have their callbacks called with up to five pointers. So a
 * stand-in passes on five words, and knows a callback in C by the first being the handle itself. */
typedef int any_callback(uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t);

#define STAND_INS(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11) X(12) X(13) X(14) X(15)
#define STAND_IN_NAME(at) stand_in_##at,
#define STAND_IN(at)                                                                             \
  static int stand_in_##at(uintptr_t comm, uintptr_t b, uintptr_t c, uintptr_t d, uintptr_t e) { \
    return noted(comm, ((any_callback *)callbacks[at])(comm, b, c, d, e));                       \
  }

static _Atomic ipm_function callbacks[16];

static int noted(uintptr_t comm, int result) {
  if (!is_finalizing || (MPI_Comm)comm != MPI_COMM_SELF) return result;
  last_result = result;
  if (result != MPI_SUCCESS && STOPS_AT_FAILURE) end_profile();
  return result;
}

STAND_INS(STAND_IN)

MPI_Comm_delete_attr_function *watched(MPI_Comm_delete_attr_function *callback) {
  static any_callback *const stand_ins[IPM_LENGTH(callbacks)] = {STAND_INS(STAND_IN_NAME)};
  const uintptr_t highest_constant = 0xff; /* the standard ABI's null callback is no address */
  for (size_t at = 0; (uintptr_t)callback > highest_constant && at < IPM_LENGTH(callbacks); at++) {
    ipm_function held = NULL;
    if (atomic_compare_exchange_strong(&callbacks[at], &held, (ipm_function)callback) || held == (ipm_function)callback)
      return (MPI_Comm_delete_attr_function *)(ipm_function)stand_ins[at];
  }
  return callback;
}
