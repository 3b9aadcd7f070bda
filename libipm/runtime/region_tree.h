/* The tree of regions, which all threads share. A region is known by its parent and its label.
 *
 * Another thread's outermost region has no parent of its own, and where the main thread happens to be at that instant
 * must not decide the tree. So it is the nearest region of that label on the main thread's way down from the root, or
 * beside that way. If there is none, it is adrift: it hangs under the innermost region that held the main thread at all
 * of its entries, until the main thread enters one of that label there or further out, and so adopts it. */
#pragma once

#include "store/records.h"

enum { IPM_MAX_REGIONS = 4096, IPM_MAX_LABEL = 255 };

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
