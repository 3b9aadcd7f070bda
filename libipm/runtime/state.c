#include "runtime/state.h"

#include <pthread.h>

#include "base/clock.h"
#include "base/settings.h"
#include "runtime/regions.h"
#include "runtime/threads.h"
#include "stacks/sites.h"
#include "store/call_table.h"

_Atomic int ipm_current_state;
static bool program_started;

__attribute__((constructor)) static void note_program_start(void) { program_started = true; }

bool ipm_program_has_started(void) { return program_started; }

/* Needs the lock. */
static void change_to(enum ipm_state state) {
  atomic_store_explicit(&ipm_current_state, state, memory_order_release);
  ipm_threads_set_gates(state == IPM_RECORDING && ipm_clock_counts_cycles);
}

void ipm_state_set(enum ipm_state state) {
  IPM_LOCKED();
  change_to(state);
}

static void in_forked_child(void) {
  IPM_KEEP_ERRNO();
  ipm_store_reset_lock();
  if (ipm_state() <= IPM_BEFORE_INIT) return; /* the child may yet become the rank */
  ipm_current_state = IPM_OFF;
  ipm_store_abandon(); /* first, since the threads' gates lie in the store */
  ipm_state_set(IPM_OFF);
}

static bool fill_store(void) {
  IPM_LOCKED();
  return ipm_calls_describe() && ipm_regions_start();
}

static void prepare(void) {
  IPM_KEEP_ERRNO();
  const struct ipm_settings *settings = ipm_settings_refresh();
  ipm_clock_start();
  if (!settings->disabled) ipm_table_set_budget(ipm_store_open(settings->table_rows));
  bool ready = !settings->disabled && fill_store() && ipm_threads_start() && ipm_sites_start() &&
               pthread_atfork(NULL, NULL, in_forked_child) == 0;
  ipm_state_set(ready ? IPM_BEFORE_INIT : IPM_OFF);
}

enum ipm_state ipm_state_prepare(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  if (IPM_UNLIKELY(ipm_state() == IPM_UNUSED)) pthread_once(&once, prepare);
  return ipm_state();
}

void ipm_recording_pause(void) {
  IPM_LOCKED();
  if (ipm_state() != IPM_RECORDING) return;
  ipm_set(&ipm_this_rank->paused_since, ipm_ticks());
  change_to(IPM_PAUSED);
}

bool ipm_recording_resume(void) {
  if (ipm_state() != IPM_PAUSED) return false;
  IPM_LOCKED();
  if (ipm_state() != IPM_PAUSED) return false;
  ipm_add(&ipm_this_rank->paused_ticks, ipm_growth(ipm_get(&ipm_this_rank->paused_since), ipm_ticks()));
  ipm_set(&ipm_this_rank->paused_since, 0);
  change_to(IPM_RECORDING);
  return true;
}
