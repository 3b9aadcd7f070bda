/* How a rank's records become part of the job's profile: the ranks agree on the job as it starts, and merge as it ends.
 * A rank that cannot, or may not, leaves what it has for `ipm recover`. */
#pragma once

#include <stdint.h>

#include "collect/channel.h"

/* Collective over the ranks that have the library: all, if `is_present` is NULL. Names the job, and so attaches or
 * renames the spool. */
void ipm_collect_join(const struct ipm_channel *channel, bool (*is_present)(int rank), bool is_spawned);

/* Names the job for a rank that has not met the others. `launchers_name` is the same on all ranks, or 0. */
void ipm_collect_start_alone(uint64_t launchers_name);

bool ipm_collect_is_joined(void);

/* This rank has begun to end; see meeting.h. */
void ipm_collect_announce(void);

/* Collective; closes the channel. A rank that never joined writes a partial profile of itself, or with IPM_MERGE=files
 * its part. */
void ipm_collect_end(void);

/* For a rank that has missed the merge, since its MPI has already ended. */
void ipm_collect_end_late(void);
