#include "profile/row_groups.h"

#include <stdlib.h>

struct sorting {
  const struct ipm_snapshot *snapshot;
  ipm_row_order *order;
};

static int compare_rows(const void *a, const void *b, void *data) {
  const struct sorting *sorting = data;
  uint64_t left = sorting->order(sorting->snapshot, *(const struct ipm_row *const *)a);
  uint64_t right = sorting->order(sorting->snapshot, *(const struct ipm_row *const *)b);
  return (left > right) - (left < right);
}

void ipm_sort_rows(struct ipm_snapshot *snapshot, ipm_row_order *order) {
  struct ipm_list *rows = &snapshot->records[IPM_ROW];
  qsort_r(rows->items, rows->count, sizeof *rows->items, compare_rows, &(struct sorting){snapshot, order});
}

bool ipm_next_group(const struct ipm_snapshot *snapshot, ipm_row_order *order, struct ipm_group *group) {
  size_t count = snapshot->records[IPM_ROW].count;
  if (group->end == count) return false;
  group->first = group->end;
  group->order = order(snapshot, ipm_snapshot_row(snapshot, group->end++));
  while (group->end < count && order(snapshot, ipm_snapshot_row(snapshot, group->end)) == group->order) group->end++;
  return group->order != IPM_UNLISTED;
}
