/* Counts the job's hosts, and the ranks that have no spool. */
#pragma once

#include <stdbool.h>

#pragma GCC visibility push(hidden)

struct census {
  int hosts, spool_failures;
};

/* Collective over the tree. */
struct census take_census(const char *host, bool has_spool_failed);

#pragma GCC visibility pop
