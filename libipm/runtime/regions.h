/* Entering and leaving regions. Each thread has its own stack of open ones; only the main thread's are timed. */
#pragma once

#include "runtime/threads.h"

/* Starts timing the whole run, and the regions that the main thread has open already. */
void ipm_regions_begin_timing(struct ipm_thread *main_thread, uint64_t now);

/* Brings CPU times and counters up to date, in the regions that are still open. */
void ipm_regions_update_usage(void);

/* `text` need not be terminated. Leaving a region that is not open does nothing, but is noted. */
void ipm_region_enter(const char *text, size_t length);
void ipm_region_leave(const char *text, size_t length);

/* Leaves the innermost region under IPM_PCONTROL=ipm2. Otherwise it is only noted. */
void ipm_region_leave_unnamed(void);

void ipm_region_add_flops(double flops);

/* The id of the calling thread's innermost region. */
uint32_t ipm_current_region(void);
