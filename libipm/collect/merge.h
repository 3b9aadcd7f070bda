/* The ranks' one conversation: they agree on the job as it starts, and merge its profile as it ends. */
#pragma once

#include "collect/channel.h"

/* Collective over a channel that reaches every rank. Names the job, and so attaches or renames the spool. */
void ipm_merge_join(const struct ipm_channel *channel, bool is_spawned);

/* Names the job for a rank that has not met the others yet. */
void ipm_merge_start_alone(void);

bool ipm_merge_is_joined(void);

/* Collective; closes the channel. A rank that never joined writes a partial profile of itself. */
void ipm_merge_and_write(void);
