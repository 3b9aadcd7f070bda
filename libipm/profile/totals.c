#include "profile/totals.h"

uint64_t ipm_snapshot_ns(const struct ipm_snapshot *snapshot, uint64_t ticks) {
  const double longest = 0x1p62;
  double ns = (double)ticks * ipm_coded_real_value(&snapshot->rank->ns_per_tick) + 0.5;
  return (uint64_t)(ns < longest ? ns : longest);
}

void ipm_totals_add(struct ipm_totals *totals, const struct ipm_snapshot *snapshot, const struct ipm_row *row) {
  totals->count += ipm_get(&row->count);
  totals->bytes += ipm_row_total_bytes(row);
  totals->ns += ipm_snapshot_ns(snapshot, ipm_get(&row->ticks));
}

static uint64_t later(uint64_t a, uint64_t b) { return a > b ? a : b; }

uint64_t ipm_snapshot_last_activity(const struct ipm_snapshot *snapshot) {
  double lived = ipm_coded_real_value(&snapshot->rank->ticks_lived);
  uint64_t last = later(snapshot->rank->began + (lived < 0x1p62 ? (uint64_t)lived : 0), snapshot->rank->ended);
  for (size_t at = 0; at < snapshot->records[IPM_THREAD].count; at++) {
    const struct ipm_activity *thread = snapshot->records[IPM_THREAD].items[at];
    last = later(last, later(ipm_get(&thread->since), ipm_get(&thread->ended)));
  }
  for (size_t id = 0; id < snapshot->records[IPM_REGION].count; id++)
    if (snapshot->regions[id].time) last = later(last, ipm_get(&snapshot->regions[id].time->entered));
  return last;
}

uint64_t ipm_snapshot_ticks_in_call(const struct ipm_snapshot *snapshot, const struct ipm_activity *thread) {
  uint64_t since = ipm_get(&thread->since);
  bool is_in_call = snapshot->state != IPM_TASK_FINISHED && since >= snapshot->rank->began &&
                    ipm_snapshot_knows_key(snapshot, ipm_get(&thread->site_word), ipm_get(&thread->call_word));
  if (!is_in_call) return 0;
  return snapshot->ended > since ? snapshot->ended - since : 1;
}

static void add_time(struct ipm_snapshot *snapshot, uint64_t call_word, uint64_t ticks) {
  if (!(call_word & IPM_ON_MAIN)) return;
  const struct ipm_call_info *call = ipm_snapshot_call(snapshot, call_word);
  struct ipm_region_sums *sums = &snapshot->regions[ipm_region_in(call_word)].sums;
  uint64_t ns = ipm_snapshot_ns(snapshot, ticks);
  sums->part_ns[call->part] += ns;
  sums->family_ns[call->family] += ns;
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
  double flops = ipm_coded_real_value(&node->record->flops);
  node->sums.flops = flops < 1e100 ? flops : 0;
  if (!node->time) return;
  uint64_t entered = ipm_get(&node->time->entered);
  uint64_t ticks = ipm_get(&node->time->ticks) + (entered ? ipm_growth(entered, snapshot->ended) : 0);
  node->sums.wall_ns = ipm_snapshot_ns(snapshot, ticks);
  node->sums.spent = node->time->spent;
}

/* Gives the first part what the others leave. Rounding, or a kill between two stores, must not leave a region shorter
 * than its calls. */
static void balance_parts(struct ipm_region_sums *sums) {
  uint64_t in_calls = 0;
  for (int part = 1; part < IPM_MAX_PARTS; part++) in_calls += sums->part_ns[part];
  sums->wall_ns = later(sums->wall_ns, in_calls);
  sums->part_ns[0] = sums->wall_ns - in_calls;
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
    struct ipm_region_sums *sums = &nodes[id].sums, *parent = &nodes[nodes[id].parent].sums;
    balance_parts(sums);
    for (int part = 0; part < IPM_MAX_PARTS; part++) parent->part_ns[part] += sums->part_ns[part];
    for (int family = 0; family < IPM_MAX_FAMILIES; family++) parent->family_ns[family] += sums->family_ns[family];
    parent->flops += sums->flops;
    if (nodes[id].parent == 0) subtract_usage(&snapshot->outside, sums);
  }
  balance_parts(&nodes[0].sums);
  balance_parts(&snapshot->outside);
}

double ipm_snapshot_flops(const struct ipm_snapshot *snapshot, const struct ipm_region_sums *sums) {
  static const char counters[][12] = {"PAPI_DP_OPS",
                                      "PAPI_FP_OPS"}; /* in the order in which the reporter prefers them */
  for (size_t choice = 0; choice < IPM_LENGTH(counters) && sums->flops == 0; choice++) {
    size_t at = ipm_snapshot_find_text(snapshot, IPM_TEXT_COUNTER, counters[choice]);
    if (at < snapshot->texts[IPM_TEXT_COUNTER].count) return (double)sums->spent.counters[at];
  }
  return sums->flops;
}

uint64_t ipm_snapshot_paused_ns(const struct ipm_snapshot *snapshot) {
  uint64_t since = ipm_get(&snapshot->rank->paused_since), ticks = ipm_get(&snapshot->rank->paused_ticks);
  return ipm_snapshot_ns(snapshot, ticks + (since ? ipm_growth(since, snapshot->ended) : 0));
}
