/* Whether the process is recording. */
#pragma once

#include "base/base.h"
#include "store/records.h"

enum ipm_state {
  IPM_UNUSED,      /* nothing is set up: all that a process without MPI ever sees */
  IPM_BEFORE_INIT, /* MPI calls count, with no time; I/O does not */
  IPM_RECORDING,
  IPM_PAUSED,
  IPM_FINISHED, /* a later MPI session may go on recording */
  IPM_OFF,      /* for good: disabled, out of memory, or a forked child */
};

extern IPM_EXPORT _Atomic int ipm_current_state;

IPM_INLINE enum ipm_state ipm_state(void) { return atomic_load_explicit(&ipm_current_state, memory_order_acquire); }

void ipm_state_set(enum ipm_state state);

/* Sets up the store on first use, and returns the state. */
enum ipm_state ipm_state_prepare(void);

/* False while the constructors of the libraries beneath this one run. */
bool ipm_program_has_started(void);

IPM_EXPORT void ipm_recording_pause(void);

/* False if recording was not paused. */
IPM_EXPORT bool ipm_recording_resume(void);
