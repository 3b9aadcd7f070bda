/* What the banner and the head of the profile need to know of all ranks. Its size is fixed, and summaries merge. */
#pragma once

#include "profile/totals.h"

enum ipm_figure {
  IPM_FIGURE_WALL,
  IPM_FIGURE_INIT,
  IPM_FIGURE_MEMORY,
  IPM_FIGURE_FLOPS,
  IPM_FIGURE_FIRST_PART,
  IPM_FIGURES = IPM_FIGURE_FIRST_PART + IPM_MAX_PARTS
};

struct ipm_summary {
  int ranks;
  uint64_t task_bytes; /* in the file; known only to the parallel writer */
  uint64_t folded_calls, other_losses;
  int mostly_paused_ranks;
  struct ipm_stray_exit {
    bool happened;
    int rank; /* the lowest */
    char label[256];
  } stray_exit;
  struct ipm_spread {
    double sum;
    struct {
      double value;
      int rank;
    } least, most;
  } figures[IPM_FIGURES];
  size_t call_count;
  struct ipm_call_total {
    uint64_t count, bytes;
    double seconds;
    bool was_made; /* though perhaps never finished */
  } calls[IPM_MAX_CALLS];
};

/* The part of it that is in use. */
static inline size_t ipm_summary_bytes(const struct ipm_summary *summary) {
  return offsetof(struct ipm_summary, calls) + summary->call_count * sizeof *summary->calls;
}

void ipm_summary_clear(struct ipm_summary *summary);

void ipm_summary_of_rank(struct ipm_summary *summary, const struct ipm_snapshot *snapshot);
void ipm_summary_merge(struct ipm_summary *summary, const struct ipm_summary *more);
