#include "profile/summary.h"

void ipm_summary_clear(struct ipm_summary *summary) { memset(summary, 0, ipm_summary_bytes(summary)); }

void ipm_summary_of_rank(struct ipm_summary *summary, const struct ipm_snapshot *snapshot) {
  const struct ipm_rank *rank = snapshot->rank;
  const struct ipm_region_sums *run = &snapshot->regions[0].sums;
  double values[IPM_FIGURES] = {
      [IPM_FIGURE_WALL] = (double)run->wall_ns / 1e9,
      [IPM_FIGURE_INIT] = (double)ipm_snapshot_ns(snapshot, rank->init_ticks) / 1e9,
      [IPM_FIGURE_MEMORY] = (double)rank->peak_kib * 1024,
      [IPM_FIGURE_FLOPS] = ipm_snapshot_flops(snapshot, run),
  };
  for (int part = 0; part < IPM_MAX_PARTS; part++)
    values[IPM_FIGURE_FIRST_PART + part] = (double)run->part_ns[part] / 1e9;

  ipm_summary_clear(summary);
  summary->call_count = snapshot->call_table->count;
  summary->ranks = 1;
  summary->mostly_paused_ranks = ipm_snapshot_paused_ns(snapshot) > run->wall_ns / 2;
  summary->stray_exit = (struct ipm_stray_exit){snapshot->texts[IPM_TEXT_STRAY_EXIT].count > 0, rank->rank, ""};
  ipm_copy_text(summary->stray_exit.label, sizeof summary->stray_exit.label,
                ipm_snapshot_text(snapshot, IPM_TEXT_STRAY_EXIT, 0));
  for (int at = 0; at < IPM_FIGURES; at++)
    summary->figures[at] = (struct ipm_spread){values[at], {values[at], rank->rank}, {values[at], rank->rank}};
  for (int loss = 0; loss < IPM_LOSSES; loss++) summary->other_losses += ipm_coded_value(&rank->lost[loss]);
  for (size_t at = 0; at < snapshot->records[IPM_ROW].count; at++) {
    const struct ipm_row *row = snapshot->records[IPM_ROW].items[at];
    if (!ipm_row_is_call(row)) continue;
    struct ipm_call_total *total = &summary->calls[ipm_call_in(row->call_word)];
    total->was_made = true;
    total->count += ipm_get(&row->count);
    total->bytes += ipm_row_total_bytes(row);
    total->seconds += (double)ipm_snapshot_ns(snapshot, ipm_get(&row->ticks)) / 1e9;
    if (ipm_fold_in(row->call_word)) summary->folded_calls += ipm_get(&row->count);
  }
  for (size_t at = 0; at < snapshot->records[IPM_THREAD].count; at++) {
    const struct ipm_activity *thread = snapshot->records[IPM_THREAD].items[at];
    if (ipm_snapshot_ticks_in_call(snapshot, thread))
      summary->calls[ipm_call_in(ipm_get(&thread->call_word))].was_made = true;
  }
}

static void merge_spread(struct ipm_spread *spread, const struct ipm_spread *more, bool is_first) {
  spread->sum += more->sum;
  if (is_first || more->least.value < spread->least.value) spread->least = more->least;
  if (is_first || more->most.value > spread->most.value) spread->most = more->most;
}

void ipm_summary_merge(struct ipm_summary *summary, const struct ipm_summary *more) {
  if (!more->ranks) return;
  for (int at = 0; at < IPM_FIGURES; at++) merge_spread(&summary->figures[at], &more->figures[at], !summary->ranks);
  summary->ranks += more->ranks;
  summary->task_bytes += more->task_bytes;
  summary->mostly_paused_ranks += more->mostly_paused_ranks;
  if (more->stray_exit.happened && (!summary->stray_exit.happened || more->stray_exit.rank < summary->stray_exit.rank))
    summary->stray_exit = more->stray_exit;
  summary->folded_calls += more->folded_calls;
  summary->other_losses += more->other_losses;
  if (more->call_count > summary->call_count) summary->call_count = more->call_count;
  for (size_t id = 0; id < more->call_count; id++) {
    summary->calls[id].was_made |= more->calls[id].was_made;
    summary->calls[id].count += more->calls[id].count;
    summary->calls[id].bytes += more->calls[id].bytes;
    summary->calls[id].seconds += more->calls[id].seconds;
  }
}
