/* The sums of a snapshot: each region's wall time and its parts. */
#pragma once

#include "profile/snapshot.h"

/* The last time that the rank is known to have reached. */
uint64_t ipm_snapshot_last_activity(const struct ipm_snapshot *snapshot);

/* A rank that has not finished is taken to end at that time, or at its last activity if that is later. */
void ipm_snapshot_total(struct ipm_snapshot *snapshot, enum ipm_task_state state, uint64_t ended);

uint64_t ipm_snapshot_ns(const struct ipm_snapshot *snapshot, uint64_t ticks);

struct ipm_totals {
  uint64_t count, bytes, ns;
};

void ipm_totals_add(struct ipm_totals *totals, const struct ipm_snapshot *snapshot, const struct ipm_row *row);

/* For how long the thread had been in its call at the end; 0 if it was in none. */
uint64_t ipm_snapshot_ticks_in_call(const struct ipm_snapshot *snapshot, const struct ipm_activity *thread);

/* The declared flops, or else the counted. */
double ipm_snapshot_flops(const struct ipm_snapshot *snapshot, const struct ipm_region_sums *sums);

uint64_t ipm_snapshot_paused_ns(const struct ipm_snapshot *snapshot);
