/* gzip, by the system's zlib. That is loaded only when it is asked for, so that no other process pays for it. */
#pragma once

#include <stdbool.h>

#include "profile/xml.h"

/* False without zlib, or without memory. */
bool ipm_compression_start(void);

/* Returns a sink that makes one gzip member of what it gets, and passes that on. Members join into one valid file. */
struct ipm_sink ipm_compression_begin(struct ipm_sink to);
void ipm_compression_end(void);
