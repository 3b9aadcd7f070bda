/* The life cycle of a rank, as a state machine. state.c has its transitions, and life_cycle.c what each one does. */
#pragma once

#include "base/number.h"

enum ipm_state {
  IPM_UNUSED, /* nothing is set up: all that a process without MPI ever sees */
  IPM_READY,  /* the store exists. MPI calls count, with no time, and whoever writes to the store holds the lock */
  IPM_RECORDING,
  IPM_PAUSED,
  IPM_STOPPED,  /* the wall time has ended, and the profile is yet to be written */
  IPM_FINISHED, /* the profile is written */
  IPM_OFF,      /* for good: disabled, without a backend, or a forked child */
  IPM_STATES
};

enum ipm_event {
  IPM_PREPARE, /* the first MPI call or region */
  IPM_DISABLE,
  IPM_START,   /* MPI has started, and the spool is attached */
  IPM_RESTART, /* a new MPI session, after the last had ended */
  IPM_PAUSE,
  IPM_RESUME,
  IPM_STOP,
  IPM_FINISH,
  IPM_FORK, /* in the child */
  IPM_EVENTS
};

extern IPM_EXPORT _Atomic int ipm_current_state;

IPM_INLINE enum ipm_state ipm_state(void) { return atomic_load_explicit(&ipm_current_state, memory_order_acquire); }

/* Whether the wall time runs. */
static inline bool ipm_is_running(enum ipm_state state) { return state == IPM_RECORDING || state == IPM_PAUSED; }

/* Whether calls and regions are followed. */
static inline bool ipm_is_active(enum ipm_state state) { return state == IPM_READY || ipm_is_running(state); }

bool ipm_state_allows(enum ipm_event event);

/* False, with no change, if the event has no meaning in this state. Needs the lock. */
bool ipm_state_change(enum ipm_event event);
