#include "runtime/life_cycle.h"

#include <pthread.h>
#include <sys/resource.h>

#include "base/clock.h"
#include "base/messages.h"
#include "base/settings.h"
#include "runtime/census.h"
#include "runtime/modules.h"
#include "runtime/process.h"
#include "runtime/region_tree.h"
#include "runtime/regions.h"
#include "store/spool.h"
#include "store/timeline.h"

/* What the usual call costs; see docs/performance.md. */
#define CLOCK_PAIRS_PER_CALL 1.5
static double usual_call_ticks;

static bool program_started, leads;

bool ipm_program_has_started(void) { return program_started; }

static void note_pause(struct ipm_rank *rank, bool begins) {
  IPM_CHANGING(&rank->head);
  if (!begins) ipm_add(&rank->paused_ticks, ipm_growth(ipm_get(&rank->paused_since), ipm_ticks()));
  ipm_set(&rank->paused_since, begins ? ipm_ticks() : 0);
}

/* Ends a pause in the same step, so that no other thread comes between. */
static bool change_state(enum ipm_event event) {
  IPM_LOCKED();
  bool was_paused = ipm_state() == IPM_PAUSED;
  if (!ipm_state_change(event)) return false;
  if (was_paused || event == IPM_PAUSE) note_pause(ipm_this_rank, !was_paused);
  ipm_threads_allow_direct_entry(ipm_state() == IPM_RECORDING && ipm_clock_counts_cycles);
  return true;
}

static bool happen(enum ipm_event event) {
  if (!change_state(event)) return false;
  ipm_modules_notify(event);
  return true;
}

static void in_forked_child(void) {
  IPM_KEEP_ERRNO();
  ipm_lock_reset();
  if (!ipm_state_allows(IPM_FORK)) return;
  ipm_spool_detach(); /* first, since the change of state writes to the store */
  happen(IPM_FORK);
}

/* Not left to the first call: pthread_atfork takes a lock of fork's, and a fork may come before that call is over. */
static bool watch_forks(void) {
  static bool is_watching;
  if (!is_watching) is_watching = pthread_atfork(NULL, NULL, in_forked_child) == 0;
  return is_watching;
}

__attribute__((constructor)) static void note_program_start(void) {
  watch_forks();
  program_started = true;
}

/* False if another thread came first. With pthread_once, a signal handler could wait for its own thread. */
static bool prepare(void) {
  IPM_LOCKED();
  if (ipm_state() != IPM_UNUSED) return false;
  const struct ipm_settings *settings = ipm_settings_refresh();
  ipm_clock_start();
  if (!settings->disabled) ipm_table_set_budget(ipm_store_open(settings->table_rows));
  bool is_ready = !settings->disabled && ipm_call_table_store() && ipm_timeline_start() && ipm_region_tree_start() &&
                  ipm_threads_start() && ipm_sites_start(ipm_modules_classify) && watch_forks();
  return change_state(is_ready ? IPM_PREPARE : IPM_DISABLE);
}

enum ipm_state ipm_life_prepare(void) {
  if (IPM_UNLIKELY(ipm_state() == IPM_UNUSED) && prepare())
    ipm_modules_notify(ipm_state() == IPM_OFF ? IPM_DISABLE : IPM_PREPARE);
  return ipm_state();
}

void ipm_life_disable(void) { happen(IPM_DISABLE); }

void ipm_life_read_settings(void) {
  if (!ipm_is_running(ipm_state())) ipm_sites_set_depth(ipm_settings_refresh()->stack_depth);
}

void ipm_life_describe(int number, int ranks, const char *mpi_library) {
  struct ipm_rank *rank = ipm_this_rank;
  if (rank->ranks) return;
  IPM_CHANGING(&rank->head); /* without the lock, since nothing records yet */
  rank->rank = number;
  rank->ranks = ranks;
  rank->call_cost_ticks = usual_call_ticks = CLOCK_PAIRS_PER_CALL * ipm_clock_pair_ticks();
  ipm_copy_text(rank->mpi_library, sizeof rank->mpi_library, mpi_library);
  ipm_process_describe(rank);
}

bool ipm_life_leads(void) { return leads; }

void ipm_life_take_lead(void) {
  const char *line = leads ? "" : ipm_settings()->complaints;
  leads = true;
  for (const char *end; (end = strchr(line, '\n')); line = end + 1) ipm_warn("%.*s", (int)(end - line), line);
}

/* A call that began before an earlier session ended would still write to the store as it returns. */
static int attach_spool(void) {
  IPM_LOCKED();
  if (ipm_state() != IPM_READY && ipm_any_thread_is_in_a_call()) return EBUSY;
  return ipm_spool_attach(ipm_settings()->spool, ipm_store, ipm_store_capacity, ipm_this_rank);
}

static void set_identity(const struct ipm_identity *identity) {
  IPM_CHANGING_RANK();
  ipm_this_rank->job = *identity;
}

int ipm_life_name_job(const struct ipm_identity *identity) {
  static int spool_error;
  set_identity(identity);
  if (ipm_spool_exists()) return ipm_spool_rename(ipm_this_rank);
  if (!ipm_is_running(ipm_state())) spool_error = ipm_settings()->spool[0] ? attach_spool() : 0;
  return spool_error;
}

static void start_wall_time(struct ipm_rank *rank, struct ipm_thread *thread, uint64_t init_ticks) {
  IPM_CHANGING(&rank->head); /* as above */
  ipm_coded_real_set(&rank->ns_per_tick, ipm_clock_ns_per_tick());
  rank->init_ticks = init_ticks;
  rank->main_thread = thread->table.thread;
  ipm_timeline_set_up(rank->main_thread, ipm_coded_real_value(&rank->ns_per_tick));
  ipm_thread_make_main(thread);
  rank->queued_before_ns = ipm_this_os_thread ? ipm_queued_ns_of(ipm_this_os_thread->id) : 0;
  rank->began_epoch_ns = ipm_clock_ns(CLOCK_REALTIME);
  uint64_t now = ipm_ticks();
  ipm_regions_begin_timing(thread, now);
  rank->began = now;
}

static void set_end(uint64_t ticks) {
  IPM_CHANGING_RANK();
  ipm_this_rank->ended = ticks;
}

void ipm_life_start(uint64_t init_ticks) {
  enum ipm_event event = ipm_state_allows(IPM_START) ? IPM_START : IPM_RESTART;
  if (!ipm_state_allows(event)) return;
  struct ipm_thread *thread = ipm_thread_self();
  ipm_census_name_main();
  ipm_modules_notify(event);
  if (event == IPM_START && thread) start_wall_time(ipm_this_rank, thread, init_ticks);
  set_end(0);
  change_state(event);
}

void ipm_life_pause(void) { happen(IPM_PAUSE); }

bool ipm_life_resume(void) { return ipm_state_allows(IPM_RESUME) && happen(IPM_RESUME); }

static void note_last_readings(struct ipm_rank *rank) {
  uint64_t queued_ns =
      ipm_this_os_thread && ipm_this_thread() == ipm_main_thread() ? ipm_queued_ns_of(ipm_this_os_thread->id) : 0;
  IPM_CHANGING_RANK();
  rank->queued_ns = queued_ns;
  const struct ipm_thread *main_thread = ipm_main_thread();
  uint64_t calls = main_thread ? ipm_get(&main_thread->table.tally.calls) : 0;
  if (calls) rank->call_cost_ticks = usual_call_ticks + (double)main_thread->slow_ticks / (double)calls;
  struct rusage usage;
  if (getrusage(RUSAGE_SELF, &usage) == 0) rank->peak_kib = usage.ru_maxrss;
  ipm_coded_real_set(&rank->ns_per_tick, ipm_clock_ns_per_tick());
}

void ipm_life_stop(void) {
  if (!change_state(IPM_STOP)) return;
  ipm_regions_update_usage();
  uint64_t now = ipm_ticks();
  note_last_readings(ipm_this_rank);
  ipm_modules_notify(IPM_STOP);
  set_end(now); /* last, so a spool that says it ended has all of the above */
}

void ipm_life_count_hosts(int hosts) {
  IPM_CHANGING_RANK();
  ipm_this_rank->hosts = hosts;
}

void ipm_life_finish(bool keeps_spool) {
  if (happen(IPM_FINISH) && !keeps_spool) ipm_spool_remove();
}
