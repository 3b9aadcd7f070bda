/* When calls pass IPM by: at the user's wish, or else with one warning per job. */
#pragma once

#include <stdbool.h>

/* Whether the user or the life cycle has turned the library off. It may be asked before the first call. */
bool ipm_is_turned_off(void);

/* The text goes on from "this job runs unprofiled". Only rank 0 says it, and only once. */
__attribute__((format(printf, 1, 2))) void ipm_warn_unprofiled(const char *format, ...);
