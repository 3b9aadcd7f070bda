/* Tells `ipm run` how the library reads this environment, so that those rules stand in the library alone. */
#pragma once

#include <time.h>

/* Prints entries of the form KEY=VALUE, each ended by a null byte:
 *
 *   IPM_*    each variable, with its name in capitals, its value trimmed, and a path made absolute
 *   off      why there will be no profile, if so
 *   file     the profile's path, where the settings name one
 *   folder   each folder that a profile written since that time may lie in, the preferred one first */
void list_settings(time_t since);
