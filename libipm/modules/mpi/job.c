/* Turns the starts and ends of MPI into the events of the life cycle. */
#include <stdlib.h>

#include "collect/merge.h"
#include "modules/mpi/interface.h"
#include "runtime/life_cycle.h"

uint64_t ipm_mpi_before_start(void) {
  if (ipm_state() == IPM_OFF || ipm_thread_is_starting_mpi) return 0;
  IPM_KEEP_ERRNO();
  ipm_life_read_settings();
  ipm_thread_is_starting_mpi = true;
  return ipm_ticks();
}

void ipm_mpi_after_start(enum ipm_call_id id, struct ipm_caller caller) {
  ipm_thread_is_starting_mpi = false;
  ipm_call_count(id, caller);
}

void ipm_mpi_started(const struct ipm_mpi_world *world, const struct ipm_channel *channel, uint64_t since) {
  ipm_life_describe(world->rank, world->ranks, world->library);
  if (channel)
    ipm_merge_join(channel, world->is_spawned);
  else
    ipm_merge_start_alone();
  ipm_life_start(ipm_growth(since, ipm_ticks()));
}

static void write_if_stopped(void) {
  if (ipm_state() == IPM_STOPPED) ipm_merge_and_write();
}

/* A rank that never met the others waits with its profile until it exits, in case it meets them later. */
void ipm_mpi_ending(bool may_start_again) {
  static bool exit_is_hooked;
  ipm_life_stop();
  if (!may_start_again || ipm_merge_is_joined())
    write_if_stopped();
  else if (!exit_is_hooked)
    exit_is_hooked = atexit(write_if_stopped) == 0;
}
