/* The tree of regions, which all threads share. A region is known by its parent and its label.
 *
 * Another thread's outermost region has no parent of its own. It is the region of that label that the main thread is
 * in, at whatever depth; or else one inside the main thread's innermost, where that will find it if it comes later. */
#pragma once

#include "store/records.h"

enum { IPM_MAX_REGIONS = 4096 };

struct ipm_label {
  const char *text; /* need not be terminated */
  size_t length;
  uint64_t hash;
};

/* Makes region 0, the root. */
bool ipm_region_tree_start(void);

struct ipm_region *ipm_region_with_id(uint32_t id);

/* These two make the region if need be. Past a limit they note the loss, and return NULL. */
struct ipm_region *ipm_region_inside(uint32_t parent, struct ipm_label label);
struct ipm_region *ipm_region_near(uint32_t main_threads_region, struct ipm_label label);

struct ipm_label ipm_label_of(const char *text, size_t length);
