/* Makes sense of one rank's store, be it this process's or a spool's bytes. Trusts nothing in it. */
#pragma once

#include "store/records.h"

enum ipm_task_state { IPM_TASK_FINISHED, IPM_TASK_RUNNING, IPM_TASK_DEAD };

struct ipm_list {
  const void **items;
  size_t count;
};

/* All of it includes the regions inside, and none the other threads' time. The parts add up to the wall time. */
struct ipm_region_sums {
  uint64_t wall_ns, part_ns[IPM_MAX_PARTS], family_ns[IPM_MAX_FAMILIES];
  double flops;
  struct ipm_usage spent;
};

struct ipm_region_node {
  const struct ipm_region *record;
  const struct ipm_region_time *time; /* the main thread's; NULL if that never entered the region */
  struct ipm_region_sums sums;
  uint32_t parent, first_child, next_sibling, children; /* 0 for none */
  uint32_t position, size;                              /* its subtree's place in a walk from the root */
};

struct ipm_snapshot {
  const struct ipm_store_header *store;
  size_t bytes;
  struct ipm_list records[IPM_RECORD_TYPES]; /* the rows include the pending requests */
  struct ipm_list texts[IPM_TEXT_IDS];
  const struct ipm_rank *rank;
  const struct ipm_call_table *call_table;
  const struct ipm_timeline *timeline; /* the main thread's */
  struct ipm_region_node *regions;     /* by id */
  uint32_t collective;                 /* the bit of that trait, or 0 in a store from before it */

  /* totals.h fills in these, and the regions' sums. */
  enum ipm_task_state state;
  uint64_t ended;
  struct ipm_region_sums outside; /* ipm_noregion */

  void *memory; /* mapped, where the room below is too small */
  size_t memory_bytes;
  /* For a full table of the default size, so that a job that has used up its memory still gets its profile. */
  _Alignas(max_align_t) char room[768 << 10];
};

/* NULL, or what is wrong; either way ipm_snapshot_close must follow. `bytes` is SIZE_MAX for the own store. Of a store
 * that `may_grow` while it is read, rows that name later records are left out. */
const char *ipm_snapshot_open(struct ipm_snapshot *snapshot, const void *store, size_t bytes, bool may_grow);
void ipm_snapshot_close(struct ipm_snapshot *snapshot);

/* Whether the snapshot has all that the key names. */
bool ipm_snapshot_knows_key(const struct ipm_snapshot *snapshot, uint64_t site_word, uint64_t call_word);

/* Whether the frame names a binary or a script's function, and the snapshot has that. */
bool ipm_snapshot_knows_frame(const struct ipm_snapshot *snapshot, uint64_t frame);

/* The communicator or the file of a known key; NULL or 0 if it names none. */
const struct ipm_communicator *ipm_snapshot_communicator(const struct ipm_snapshot *snapshot, uint64_t site_word,
                                                         uint64_t call_word);
uint32_t ipm_snapshot_file(const struct ipm_snapshot *snapshot, uint64_t site_word, uint64_t call_word);

/* An entry of a list of texts, or "" past its end. */
const char *ipm_snapshot_text(const struct ipm_snapshot *snapshot, enum ipm_text_id list, size_t at);

/* Where that text is in the list; the list's length if it is not. */
size_t ipm_snapshot_find_text(const struct ipm_snapshot *snapshot, enum ipm_text_id list, const char *text);

static inline const struct ipm_call_info *ipm_snapshot_call(const struct ipm_snapshot *snapshot, uint64_t call_word) {
  return &snapshot->call_table->calls[ipm_call_in(call_word)];
}

/* For a call that names a communicator. In a store without the trait, only collectives do. */
static inline bool ipm_snapshot_is_collective(const struct ipm_snapshot *snapshot, uint64_t call_word) {
  return !snapshot->collective || (ipm_snapshot_call(snapshot, call_word)->traits & snapshot->collective);
}

static inline const char *ipm_snapshot_program(const struct ipm_snapshot *snapshot) {
  return ((const struct ipm_binary *)snapshot->records[IPM_BINARY].items[0])->path;
}

static inline const char *ipm_snapshot_job_name(const struct ipm_snapshot *snapshot) {
  const char *script = ipm_snapshot_text(snapshot, IPM_TEXT_SCRIPT, 0);
  return basename(script[0] ? script : ipm_snapshot_program(snapshot));
}

static inline const struct ipm_row *ipm_snapshot_row(const struct ipm_snapshot *snapshot, size_t at) {
  return snapshot->records[IPM_ROW].items[at];
}

static inline uint64_t ipm_row_total_bytes(const struct ipm_row *row) {
  if (row->head.type == IPM_REQUEST) return 0;
  return ipm_get(&row->bytes) * (ipm_sums_bytes(row->call_word) ? 1 : ipm_get(&row->count));
}

static inline bool ipm_row_is_call(const struct ipm_row *row) { return !(row->call_word & IPM_TOTALS_ONLY); }
