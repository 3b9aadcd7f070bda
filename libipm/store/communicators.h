/* The communicators that rows name. Their members let the report of a hung collective say who is missing. */
#pragma once

#include "store/records.h"

enum { IPM_MAX_RUNS = 9 };

/* The id of a record with that size and those members, or 0 without memory. Where there are no runs, or too many sets
 * of members already, the record holds the size alone. */
IPM_EXPORT uint32_t ipm_communicator_with(uint32_t size, const struct ipm_run *runs, uint32_t run_count);
