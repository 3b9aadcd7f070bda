/* One rank's stack, or why there is none. */
#pragma once

#include "collect/recover/spools.h"
#include "profile/xml.h"

/* Writes the rest of a <stack> and returns NULL, or returns its `why`. It may block for as long as the rank does. */
const char *trace_rank(struct ipm_xml *xml, const struct spool_file *spool, const struct ipm_rank *rank);
