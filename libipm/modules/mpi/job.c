/* Turns the starts and ends of MPI into the events of the life cycle. */
#include <stdlib.h>

#include "base/float_state.h"
#include "base/settings.h"
#include "collect/collect.h"
#include "launcher/launcher.h"
#include "modules/mpi/interface.h"
#include "runtime/life_cycle.h"

uint64_t ipm_mpi_before_start(void) {
  if (ipm_state() == IPM_OFF || ipm_thread_is_starting_mpi) return 0;
  IPM_KEEP_ERRNO();
  ipm_life_read_settings();
  ipm_thread_is_starting_mpi = true;
  ipm_launcher_listen(!ipm_settings()->merges_by_files);
  return ipm_ticks();
}

void ipm_mpi_after_start(enum ipm_call_id id, struct ipm_caller caller) {
  IPM_KEEP_ERRNO();
  ipm_launcher_stop_listening();
  ipm_thread_is_starting_mpi = false;
  ipm_call_count(id, caller);
}

/* Where the launcher lets the others go on, they must not wait for a rank that leaves without MPI_Finalize. */
static void announce_exit(int status, void *unused) {
  (void)unused;
  const struct ipm_thread *thread = ipm_this_thread();
  if (!status && thread && thread->is_main && !ipm_any_thread_is_in_a_call()) ipm_mpi_finalizing();
}

void ipm_mpi_started(const struct ipm_mpi_world *world, const struct ipm_channel *channel, uint64_t since) {
  static bool exit_is_hooked;
  IPM_KEEP_FLOAT_STATE();
  ipm_life_describe(world->rank, world->ranks, world->library);
  if (channel && !ipm_settings()->merges_by_files)
    ipm_collect_join(channel, ipm_launcher_presence(world->rank, world->library), world->is_spawned);
  else
    ipm_collect_start_alone(ipm_launcher_job_hash());
  if (!exit_is_hooked) exit_is_hooked = on_exit(announce_exit, NULL) == 0;
  ipm_life_start(ipm_growth(since, ipm_ticks()));
}

void ipm_mpi_finalizing(void) {
  IPM_KEEP_ERRNO();
  IPM_KEEP_FLOAT_STATE();
  if (ipm_is_running(ipm_state())) ipm_collect_announce();
}

static void end_if_stopped(void) {
  IPM_KEEP_FLOAT_STATE();
  if (ipm_state() == IPM_STOPPED) ipm_collect_end();
}

/* A rank that has not met the others waits with its profile until it exits, in case it meets them later. */
void ipm_mpi_ending(bool may_start_again) {
  static bool exit_is_hooked;
  IPM_KEEP_FLOAT_STATE();
  ipm_life_stop();
  if (!may_start_again || ipm_collect_is_joined() || ipm_settings()->merges_by_files)
    end_if_stopped();
  else if (!exit_is_hooked)
    exit_is_hooked = atexit(end_if_stopped) == 0;
}

void ipm_mpi_finalized(void) {
  IPM_KEEP_ERRNO();
  IPM_KEEP_FLOAT_STATE();
  if (!ipm_is_running(ipm_state())) return;
  ipm_life_stop();
  ipm_collect_end_late();
}
