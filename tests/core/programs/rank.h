/* Leads the test's process through the life cycle of a rank, with no MPI. */
#pragma once

#include "base/settings.h"
#include "check.h"
#include "profile/snapshot.h"
#include "runtime/life_cycle.h"
#include "runtime/regions.h"

static inline void start_rank(int ranks) {
  CHECK(ipm_life_prepare() == IPM_READY);
  ipm_life_describe(0, ranks, "none");
  ipm_life_start(0);
}

static inline struct ipm_snapshot *own_snapshot(void) {
  static struct ipm_snapshot snapshot;
  ipm_snapshot_close(&snapshot);
  CHECK(ipm_snapshot_open(&snapshot, ipm_store, SIZE_MAX, false) == NULL);
  return &snapshot;
}
