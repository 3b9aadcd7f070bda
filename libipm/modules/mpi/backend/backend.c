/* The backend's one export, and the parts of the hot path that rarely used wrappers share. */
#include "backend_stamp.h"
#include "modules/mpi/backend/wrapper.h"

ipm_function real_functions[IPM_FUNCTION_COUNT];
const bool *tolerates_faults;

#define DEFINE_OBJECT(name) void *found_##name;
PREDEFINED_OBJECTS(DEFINE_OBJECT)

static const ipm_function *start(const ipm_function *real, void *(*find_object)(const char *name)) {
  memcpy(real_functions, real, sizeof real_functions);
  /* The newest of the functions that the backend itself needs: all of MPI 3.0. */
  bool can_serve = REAL(MPI_Type_size_x) && REAL(MPI_Get_library_version);
#define FIND_OBJECT(name) can_serve &= (found_##name = find_object(#name)) != NULL;
  PREDEFINED_OBJECTS(FIND_OBJECT)
#ifdef HAS_OPEN_MPI_ABI
  tolerates_faults = find_object("ompi_ftmpi_enabled");
#endif
  (void)find_object;
  return can_serve ? wrappers : NULL;
}

IPM_EXPORT const struct ipm_backend ipm_mpi_backend = {IPM_BACKEND_STAMP, start};

bool enter_call(struct ipm_call *call, enum ipm_call_id id, uintptr_t address, uintptr_t stack,
                const uintptr_t *frame) {
  return ipm_call_enter(call, id, (struct ipm_caller){address, stack, *frame});
}

void finish_call(struct ipm_call *call, enum ipm_call_id id) { ipm_call_finish(call, id); }
