#include "modules/mpi/backend/members.h"

#include <stdlib.h>

/* Listing the members translates them all, and Open MPI searches the whole world for each. */
enum { MOST_LISTED = 1024, MOST_TRANSLATION_STEPS = 1 << 22, FEW_LISTED = 8 };

/* Returns how many runs the sorted ranks make: 0 if too many, or if one is of another world. */
static uint32_t as_runs(const int *ranks, int count, struct ipm_run runs[IPM_MAX_RUNS]) {
  uint32_t used = 0;
  for (int at = 0; at < count; at++) {
    if (used == IPM_MAX_RUNS || ranks[at] < 0) return 0;
    struct ipm_run run = {.first = ranks[at], .step = at + 1 < count ? ranks[at + 1] - ranks[at] : 1};
    while (at + 1 < count && ranks[at + 1] - ranks[at] == run.step) at++;
    run.last = ranks[at];
    runs[used++] = run;
  }
  return used;
}

/* A few members stand for a large group. Any one tells apart the groups of a split, since those have none in common. */
struct ipm_members members_of(MPI_Group group, MPI_Group world) {
  int size = 0, world_size = 0, listed[MOST_LISTED];
  REAL(MPI_Group_size)(group, &size);
  REAL(MPI_Group_size)(world, &world_size);
  struct ipm_members members = {ipm_hash_bytes(size, NULL, 0), size, 1, {{0, world_size - 1, 1}}};
  if (size == world_size) return members;
  bool lists_all = size <= FEW_LISTED || (size <= MOST_LISTED && (int64_t)size * world_size <= MOST_TRANSLATION_STEPS);
  int count = lists_all ? size : FEW_LISTED;
  for (int at = 0; at < count; at++) {
    int rank = lists_all ? at : (int)((int64_t)at * (size - 1) / (count - 1));
    listed[at] = MPI_UNDEFINED;
    REAL(MPI_Group_translate_ranks)(group, 1, &rank, world, &listed[at]);
  }
  qsort(listed, count, sizeof *listed, ipm_ascending_ints);
  members.family = ipm_hash_bytes(size, listed, count * sizeof *listed);
  members.run_count = lists_all ? as_runs(listed, count, members.runs) : 0;
  return members;
}

struct ipm_members members_of_both(MPI_Group one, MPI_Group other, MPI_Group world) {
  struct ipm_members first = members_of(one, world), second = members_of(other, world);
  return (struct ipm_members){.family = (first.family + second.family) | 1, .size = first.size + second.size};
}
