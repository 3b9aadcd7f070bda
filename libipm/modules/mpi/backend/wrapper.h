/* All that the generated wrappers use. */
#pragma once

#include "modules/mpi/backend/clean_up.h"
#include "modules/mpi/backend/file_io.h"
#include "modules/mpi/backend/persistent.h"
#include "modules/mpi/backend/start_and_end.h"
#include "modules/mpi/backend/transfers.h"
#include "modules/mpi/backend/wait_all.h"

/* Deprecated functions need wrappers too. */
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

extern const ipm_function wrappers[IPM_FUNCTION_COUNT];

/* One copy of the hot path for all wrappers that have none of their own. */
bool enter_call(struct ipm_call *call, enum ipm_call_id id, uintptr_t address, uintptr_t stack, const uintptr_t *frame);
void finish_call(struct ipm_call *call, enum ipm_call_id id);

/* For a rare path, so that the usual one holds no register for it. */
#define IPM_READ_AGAIN() atomic_signal_fence(memory_order_seq_cst)

IPM_INLINE void end_if_unwinding(struct ipm_call *const *call) {
  if (*call)
    ipm_call_unwind(&(struct ipm_call){.thread = (*call)->thread, .mode = (*call)->mode, .nesting = (*call)->nesting});
}

/* Makes the real call between two clock reads. An error handler in C++ may throw instead of returning. */
#define TIMED(call, real_call)                                                 \
  __extension__({                                                              \
    __attribute__((cleanup(end_if_unwinding))) struct ipm_call *open = (call); \
    ipm_call_start(open);                                                      \
    int its_code = (real_call);                                                \
    ipm_call_stop(open);                                                       \
    open = NULL;                                                               \
    its_code;                                                                  \
  })
