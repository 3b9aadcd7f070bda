/* The tree of regions. Each thread has its own stack of open ones; only the main thread's are timed. */
#pragma once

#include "runtime/threads.h"

/* Makes region 0. Needs the lock. */
bool ipm_regions_start(void);

/* Starts the meters of the whole run, and of the regions that the main thread has open already. */
void ipm_regions_begin_timing(struct ipm_thread *main_thread, uint64_t now);

/* Brings CPU times and counters up to date, in the regions that are still open. */
void ipm_regions_update_usage(void);

/* `label` need not be ended. Leaving a region that is not open does nothing. */
IPM_EXPORT void ipm_region_enter_label(const char *label, size_t length);
IPM_EXPORT void ipm_region_leave_label(const char *label, size_t length);

void ipm_region_add_flops(double flops);
