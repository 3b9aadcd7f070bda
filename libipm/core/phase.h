/* Whether the process is recording. */
#pragma once

#include "core/base.h"
#include "core/records.h"

enum ipm_phase {
  IPM_UNUSED,      /* nothing is set up: all that a process without MPI ever sees */
  IPM_BEFORE_INIT, /* MPI calls count, with no time; I/O does not */
  IPM_RECORDING,
  IPM_PAUSED,
  IPM_FINISHED, /* a later MPI session may go on recording */
  IPM_OFF,      /* for good: disabled, out of memory, or a forked child */
};

extern IPM_SHARED _Atomic int ipm_recording_phase;

IPM_INLINE enum ipm_phase ipm_phase(void) { return atomic_load_explicit(&ipm_recording_phase, memory_order_acquire); }

void ipm_phase_set(enum ipm_phase phase);

/* Sets up the store on first use, and returns the phase. */
enum ipm_phase ipm_phase_prepare(void);

/* False while the constructors of the libraries beneath this one run. */
bool ipm_program_has_started(void);

IPM_SHARED void ipm_recording_pause(void);

/* False if recording was not paused. */
IPM_SHARED bool ipm_recording_resume(void);
