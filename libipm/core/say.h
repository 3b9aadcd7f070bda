/* The library's own words, on standard error, so that the program's output stays its own. */
#pragma once

#include <stdbool.h>

/* Notes which file standard error is. If the program later reuses that descriptor, nothing is said. */
void ipm_say_start(void);

/* Control characters other than the line end are shown as '?'. */
void ipm_say(char *text);

/* One line, with "IPM: " before it. */
__attribute__((format(printf, 1, 2))) void ipm_warn(const char *format, ...);

/* Before MPI can be asked, only the launcher's variables tell. True where there are none. */
bool ipm_launched_as_rank_zero(void);
