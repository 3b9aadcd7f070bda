#include "runtime/state.h"

_Atomic int ipm_current_state;

/* Nothing leads back to IPM_UNUSED, so that stands for no transition. A child that is forked before the start stays as
 * it is, since it may yet become the rank. */
static const uint8_t next_state[IPM_STATES][IPM_EVENTS] = {
    [IPM_UNUSED] = {[IPM_PREPARE] = IPM_READY, [IPM_DISABLE] = IPM_OFF},
    [IPM_READY] = {[IPM_START] = IPM_RECORDING, [IPM_DISABLE] = IPM_OFF},
    [IPM_RECORDING] = {[IPM_PAUSE] = IPM_PAUSED, [IPM_STOP] = IPM_STOPPED, [IPM_FORK] = IPM_OFF},
    [IPM_PAUSED] = {[IPM_RESUME] = IPM_RECORDING, [IPM_STOP] = IPM_STOPPED, [IPM_FORK] = IPM_OFF},
    [IPM_STOPPED] = {[IPM_FINISH] = IPM_FINISHED, [IPM_RESTART] = IPM_RECORDING, [IPM_FORK] = IPM_OFF},
    [IPM_FINISHED] = {[IPM_RESTART] = IPM_RECORDING, [IPM_FORK] = IPM_OFF},
};

bool ipm_state_allows(enum ipm_event event) { return next_state[ipm_state()][event] != IPM_UNUSED; }

bool ipm_state_change(enum ipm_event event) {
  if (!ipm_state_allows(event)) return false;
  atomic_store_explicit(&ipm_current_state, next_state[ipm_state()][event], memory_order_release);
  return true;
}
