/* The library's own words, on standard error, so that the program's output stays its own. */
#pragma once

#include <stdbool.h>

/* Control characters other than the line end are shown as '?'. Nothing is said once the program has put a file or
 * pipe of its own in the place of standard error. */
void ipm_say(char *text);

/* One line, with "IPM: " before it. */
__attribute__((format(printf, 1, 2))) void ipm_warn(const char *format, ...);

/* Before MPI can be asked, only the launcher's variables tell. True where there are none. */
bool ipm_launched_as_rank_zero(void);
