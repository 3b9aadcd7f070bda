/* Hardware counters of the main thread, through PAPI, which is loaded only if IPM_HPM asks for some. */
#pragma once

#include "store/records.h"

/* Starts those of the comma-separated events that work, and names them in the store. Describes any trouble. */
void ipm_counters_start(const char *events, char *trouble, size_t room);

/* Leaves the values alone if nothing counts. */
void ipm_counters_read(uint64_t values[IPM_MAX_COUNTERS]);
