/* A rank's part of the profile, for a job whose ranks do not merge: a finished spool file, in a folder of the job's own
 * where the profile would have gone. */
#pragma once

#include "store/records.h"

/* Returns that folder, or NULL if no place took the file. `store` must not change meanwhile. */
const char *ipm_part_write(const struct ipm_store_header *store);
