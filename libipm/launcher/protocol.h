/* What the launcher's protocols have in common. */
#pragma once

#include <stdbool.h>

/* Its number changes with the messages of the roll call and the merge, so that unlike releases pass each other by. */
#define IPM_LAUNCHER_KEY "ipm-merge-1"

extern bool ipm_launcher_signs_in;

struct ipm_protocol {
  bool (*has_signed_in)(int rank); /* NULL until this rank has */
  int own_rank;
  bool has_barrier; /* one of the whole job has spread the keys since */
  char job[256];    /* the launcher's name for it, if MPI was seen to use one */
};

extern struct ipm_protocol ipm_pmi, ipm_pmix;
