/* Makes sense of one rank's store, be it this process's or a spool's bytes. Trusts nothing in it. */
#pragma once

#include "base/base.h"
#include "store/records.h"

enum ipm_task_state { IPM_TASK_FINISHED, IPM_TASK_RUNNING, IPM_TASK_DEAD };

struct ipm_list {
  const void **items;
  size_t count;
};

/* All of it includes the regions inside, and none the other threads' time. */
struct ipm_region_sums {
  uint64_t wall_ns, part_ns[IPM_PARTS], mpi_calls_ns;
  double flops;
  struct ipm_usage spent;
};

struct ipm_region_node {
  const struct ipm_region *record;
  struct ipm_region_sums sums;
  uint32_t first_child, next_sibling, children; /* 0 for none */
  uint32_t position, size;                      /* its subtree's place in a walk from the root */
};

struct ipm_snapshot {
  const struct ipm_rank *rank;
  size_t bytes;
  enum ipm_task_state state;
  uint64_t ended;
  struct ipm_call_name {
    const char *text; /* not ended */
    int length;
    enum ipm_kind kind; /* 0 where no call has that id */
  } calls[IPM_MAX_CALLS];
  struct ipm_list records[IPM_RECORD_TYPES]; /* the rows include the pending requests */
  struct ipm_region_node *regions;           /* by id */
  struct ipm_region_sums outside;            /* ipm_noregion */
  const char *command;
  void *memory; /* mapped, where the room below is too small */
  size_t memory_bytes;
  /* For a full table of the default size, so that a job that has used up its memory still gets its profile. */
  _Alignas(max_align_t) char room[512 << 10];
};

/* Checks the header alone: NULL, or what is wrong with it. */
const char *ipm_snapshot_check_header(const void *store, size_t bytes);

/* NULL, or what is wrong; either way ipm_snapshot_close must follow. */
IPM_EXPORT const char *ipm_snapshot_open(struct ipm_snapshot *snapshot, const void *store, size_t bytes);
IPM_EXPORT void ipm_snapshot_close(struct ipm_snapshot *snapshot);

uint64_t ipm_snapshot_last_activity(const struct ipm_snapshot *snapshot);

/* Adds up the regions. A rank that has not finished is taken to end at that time, or at its last activity if later. */
IPM_EXPORT void ipm_snapshot_total(struct ipm_snapshot *snapshot, enum ipm_task_state state, uint64_t ended);

uint64_t ipm_snapshot_ns(const struct ipm_snapshot *snapshot, uint64_t ticks);

/* For how long the thread had been in its call at the end; 0 if it was in none. */
uint64_t ipm_snapshot_ticks_in_call(const struct ipm_snapshot *snapshot, const struct ipm_activity *thread);

/* NULL unless there is such a record at that cell. */
const struct ipm_members *ipm_snapshot_members(const struct ipm_snapshot *snapshot, uint64_t cell);

/* Of the declared flops, or else the counted. */
double ipm_snapshot_flops(const struct ipm_snapshot *snapshot, const struct ipm_region_sums *sums);

static inline const struct ipm_call_name *ipm_snapshot_call(const struct ipm_snapshot *snapshot, uint64_t call_word) {
  return &snapshot->calls[ipm_call_in(call_word)];
}

static inline uint64_t ipm_row_total_bytes(const struct ipm_row *row) {
  if (row->head.type == IPM_REQUEST) return 0;
  return ipm_get(&row->bytes) * (ipm_sums_bytes(row->call_word) ? 1 : ipm_get(&row->count));
}

static inline bool ipm_row_is_call(const struct ipm_row *row) { return !(row->call_word & IPM_TOTALS_ONLY); }
