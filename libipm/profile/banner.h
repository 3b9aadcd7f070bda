/* The banner that rank 0 prints at the end. */
#pragma once

#include "profile/summary.h"

/* `profile` is NULL where none was written. */
void ipm_banner_print(const struct ipm_summary *summary, const struct ipm_snapshot *first, bool with_calls,
                      const char *profile);
