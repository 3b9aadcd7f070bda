/* The sums of a snapshot: each region's wall time and its four parts. */
#include "base/clock.h"
#include "profile/snapshot.h"

uint64_t ipm_snapshot_ns(const struct ipm_snapshot *snapshot, uint64_t ticks) {
  const double longest = 0x1p62;
  double ns = (double)ticks * snapshot->rank->ns_per_tick + 0.5;
  return (uint64_t)(ns < longest ? ns : longest);
}

static uint64_t later(uint64_t a, uint64_t b) { return a > b ? a : b; }

uint64_t ipm_snapshot_last_activity(const struct ipm_snapshot *snapshot) {
  uint64_t last = later(snapshot->rank->began, snapshot->rank->ended);
  for (size_t at = 0; at < snapshot->records[IPM_THREAD].count; at++) {
    const struct ipm_activity *thread = snapshot->records[IPM_THREAD].items[at];
    last = later(last, later(ipm_get(&thread->since), ipm_get(&thread->ended)));
  }
  for (size_t id = 0; id < snapshot->records[IPM_REGION].count; id++)
    last = later(last, ipm_get(&snapshot->regions[id].record->entered));
  return last;
}

static void add_time(struct ipm_snapshot *snapshot, uint64_t call_word, uint64_t ticks) {
  if (!(call_word & IPM_ON_MAIN)) return;
  const struct ipm_call_name *call = ipm_snapshot_call(snapshot, call_word);
  struct ipm_region_sums *sums = &snapshot->regions[ipm_region_in(call_word)].sums;
  uint64_t ns = ipm_snapshot_ns(snapshot, ticks);
  sums->part_ns[ipm_part_of(call->kind)] += ns;
  if (call->text[0] == 'M') sums->mpi_calls_ns += ns;
}

static void add_own_calls(struct ipm_snapshot *snapshot) {
  for (size_t at = 0; at < snapshot->records[IPM_ROW].count; at++) {
    const struct ipm_row *row = snapshot->records[IPM_ROW].items[at];
    if (ipm_row_is_call(row)) add_time(snapshot, row->call_word, ipm_get(&row->ticks));
  }
  for (size_t at = 0; at < snapshot->records[IPM_THREAD].count; at++) {
    const struct ipm_activity *thread = snapshot->records[IPM_THREAD].items[at];
    uint64_t ticks = ipm_snapshot_ticks_in_call(snapshot, thread);
    if (ticks) add_time(snapshot, ipm_get(&thread->call_word), ticks);
  }
}

static void read_own_usage(struct ipm_snapshot *snapshot, struct ipm_region_node *node) {
  uint64_t entered = ipm_get(&node->record->entered);
  uint64_t ticks = ipm_get(&node->record->ticks) + (entered ? ipm_growth(entered, snapshot->ended) : 0);
  double flops = node->record->flops;
  node->sums.wall_ns = ipm_snapshot_ns(snapshot, ticks);
  node->sums.flops = flops >= 0 && flops < 1e100 ? flops : 0;
  node->sums.spent = node->record->spent;
}

/* Rounding, or a kill between two stores, must not leave a region shorter than its calls. */
static void cover_parts(struct ipm_region_sums *sums) {
  uint64_t in_calls = 0;
  for (int part = 0; part < IPM_PARTS; part++) in_calls += sums->part_ns[part];
  sums->wall_ns = later(sums->wall_ns, in_calls);
}

static void subtract_usage(struct ipm_region_sums *from, const struct ipm_region_sums *inner) {
  from->wall_ns = ipm_growth(inner->wall_ns, from->wall_ns);
  from->spent.user_ns = ipm_growth(inner->spent.user_ns, from->spent.user_ns);
  from->spent.system_ns = ipm_growth(inner->spent.system_ns, from->spent.system_ns);
  for (int at = 0; at < IPM_MAX_COUNTERS; at++)
    from->spent.counters[at] = ipm_growth(inner->spent.counters[at], from->spent.counters[at]);
}

void ipm_snapshot_total(struct ipm_snapshot *snapshot, enum ipm_task_state state, uint64_t ended) {
  struct ipm_region_node *nodes = snapshot->regions;
  size_t count = snapshot->records[IPM_REGION].count;
  snapshot->state = snapshot->rank->ended ? IPM_TASK_FINISHED : state;
  snapshot->ended = snapshot->rank->ended ? snapshot->rank->ended : later(ended, ipm_snapshot_last_activity(snapshot));
  for (size_t id = 0; id < count; id++) read_own_usage(snapshot, &nodes[id]);
  add_own_calls(snapshot);

  snapshot->outside = nodes[0].sums;
  for (size_t id = count - 1; id > 0; id--) {
    struct ipm_region_sums *sums = &nodes[id].sums, *parent = &nodes[nodes[id].record->parent].sums;
    cover_parts(sums);
    for (int part = 0; part < IPM_PARTS; part++) parent->part_ns[part] += sums->part_ns[part];
    parent->mpi_calls_ns += sums->mpi_calls_ns;
    parent->flops += sums->flops;
    if (nodes[id].record->parent == 0) subtract_usage(&snapshot->outside, sums);
  }
  cover_parts(&nodes[0].sums);
  cover_parts(&snapshot->outside);
}

double ipm_snapshot_flops(const struct ipm_snapshot *snapshot, const struct ipm_region_sums *sums) {
  for (int at = 0; at < IPM_MAX_COUNTERS && sums->flops == 0; at++) {
    const char *name = snapshot->rank->counter_names[at];
    if (strcmp(name, "PAPI_DP_OPS") == 0 || strcmp(name, "PAPI_FP_OPS") == 0) return (double)sums->spent.counters[at];
  }
  return sums->flops;
}
