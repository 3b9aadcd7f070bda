#include "store/communicators.h"

#include <stdlib.h>

#include "base/map.h"
#include "store/store.h"

enum { MAX_SETS = 512 };

static struct ipm_map by_runs;

static uint32_t intern(const struct ipm_run *runs, uint32_t count) {
  uint64_t key = IPM_GOLDEN;
  for (const struct ipm_run *run = runs; run < runs + count; run++)
    key = ipm_hash_word(ipm_hash_word(ipm_hash_word(key, run->first), run->last), run->step) | 1;
  uint32_t cell = ipm_map_get(&by_runs, key);
  if (cell) return cell;
  IPM_LOCKED();
  struct ipm_members *members = by_runs.count < MAX_SETS ? ipm_store_append(sizeof *members, 0) : NULL;
  if (!members) return 0;
  members->count = count;
  memcpy(members->runs, runs, count * sizeof *runs);
  ipm_store_publish(&members->head, IPM_MEMBERS);
  ipm_map_put(&by_runs, key, ipm_cell_of(members));
  return ipm_cell_of(members);
}

static int ascending(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }

uint32_t ipm_members_record(int *ranks, int count) {
  struct ipm_run runs[IPM_MAX_RUNS];
  uint32_t used = 0;
  qsort(ranks, count, sizeof *ranks, ascending);
  for (int at = 0; at < count; at++) {
    if (used == IPM_MAX_RUNS || ranks[at] < 0) return 0;
    struct ipm_run run = {.first = ranks[at], .step = at + 1 < count ? ranks[at + 1] - ranks[at] : 1};
    while (at + 1 < count && ranks[at + 1] - ranks[at] == run.step) at++;
    run.last = ranks[at];
    runs[used++] = run;
  }
  return intern(runs, used);
}

uint32_t ipm_members_record_all(int count) { return intern(&(struct ipm_run){0, count - 1, 1}, 1); }
