/* How the parts moved over the run, in a fixed number of bins that widen as it goes on. Times count from its start. */
#pragma once

#include "store/records.h"

/* Widens the bins until that time falls in one, and returns which. */
size_t ipm_timeline_reach(struct ipm_timeline *timeline, uint64_t time);

/* Spreads an interval over its bins, and returns the last of them. */
size_t ipm_timeline_add(struct ipm_timeline *timeline, enum ipm_part part, uint64_t from, uint64_t to);
