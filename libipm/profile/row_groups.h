/* Sorts a snapshot's rows, and steps through those that belong together. */
#pragma once

#include "profile/snapshot.h"

#define IPM_UNLISTED UINT64_MAX /* the order of a row that belongs to no group */

typedef uint64_t ipm_row_order(const struct ipm_snapshot *snapshot, const struct ipm_row *row);

void ipm_sort_rows(struct ipm_snapshot *snapshot, ipm_row_order *order);

/* A run of sorted rows that share an order. Start with one that is zeroed. */
struct ipm_group {
  size_t first, end;
  uint64_t order;
};

bool ipm_next_group(const struct ipm_snapshot *snapshot, ipm_row_order *order, struct ipm_group *group);
