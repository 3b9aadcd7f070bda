/* What the banner and the head of the profile need to know of all ranks. Its size is fixed, and summaries merge. */
#pragma once

#include "profile/snapshot.h"

enum ipm_figure {
  IPM_FIGURE_MPI = IPM_PART_MPI,
  IPM_FIGURE_IO = IPM_PART_IO,
  IPM_FIGURE_LBST = IPM_PART_LBST,
  IPM_FIGURE_CALC,
  IPM_FIGURE_WALL,
  IPM_FIGURE_INIT,
  IPM_FIGURE_MEMORY,
  IPM_FIGURE_FLOPS,
  IPM_FIGURES
};

struct ipm_summary {
  int ranks;
  uint64_t folded_calls, other_losses;
  struct ipm_spread {
    double sum, least, most;
    int least_rank, most_rank;
  } figures[IPM_FIGURES];
  struct ipm_call_total {
    uint64_t count, bytes;
    double seconds;
  } calls[IPM_MAX_CALLS];
};

IPM_EXPORT void ipm_summary_of_rank(struct ipm_summary *summary, const struct ipm_snapshot *snapshot);
IPM_EXPORT void ipm_summary_merge(struct ipm_summary *summary, const struct ipm_summary *more);

/* Prints the banner. `profile` is NULL where none was written. */
IPM_EXPORT void ipm_summary_print(const struct ipm_summary *summary, const struct ipm_snapshot *first, bool with_calls,
                                  const char *profile);
