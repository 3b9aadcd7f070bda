/* The merge: every rank's task goes up the tree and into one file. */
#pragma once

#include "base/settings.h"
#include "collect/tree.h"
#include "store/records.h"

/* The ranks that merge. */
struct ipm_party {
  struct ipm_tree tree;
  struct ipm_absent absent;
  struct ipm_choices { /* the root's hold for all */
    struct ipm_identity identity;
    enum ipm_detail log, report;
    bool writes_in_parallel, compresses;
  } choices;
  bool is_spawned;
};

struct ipm_outcome {
  bool is_written;
  bool lacks_ranks;    /* there is no profile with all of the party in it, though there may be a place for one */
  const char *trouble; /* why, on the rank that should say so */
};

/* Collective. The root also prints the banner. */
struct ipm_outcome ipm_merge(struct ipm_party *party, const struct ipm_store_header *store);
