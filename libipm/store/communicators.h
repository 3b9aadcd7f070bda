/* Who belongs to a communicator, so that the report of a hung collective can name who is missing. */
#pragma once

#include "base/base.h"
#include "store/records.h"

/* Sorts the ranks, and returns the cell of their record: 0 if they are too irregular, or the sets too many. */
IPM_EXPORT uint32_t ipm_members_record(int *ranks, int count);

/* The same for ranks 0 to count - 1. */
IPM_EXPORT uint32_t ipm_members_record_all(int count);
