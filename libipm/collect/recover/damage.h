/* Finds damage in a spool or a part that is safe to read, but no longer says what its rank wrote. */
#pragma once

#include "profile/snapshot.h"

/* NULL, or what is wrong. The file is `bytes` long, and its rank has stopped writing to it. */
const char *find_damage(const struct ipm_snapshot *snapshot, size_t bytes);
