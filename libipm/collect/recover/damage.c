#include "collect/recover/damage.h"

#include "base/clock.h"
#include "profile/record_checks.h"
#include "profile/totals.h"
#include "store/spool.h"

static const char broken_seal[] = "its contents are damaged: a checksum is wrong";
static const char impossible[] = "its contents are damaged: it holds a count or a time that cannot be";
static const char wrong_sum[] = "its contents are damaged: its rows do not add up to their tally";

/* More than a rank can reach, and few enough for a whole job's sums to fit in 64 bits. */
#define MOST_CALLS 0x1p46
#define MOST_BYTES 0x1p62
#define MOST_NS 0x1p58

struct sums {
  uint64_t calls, summed_bytes;
};

static bool is_zero(const char *from, const char *to) {
  while (from < to && !*from) from++;
  return from >= to;
}

/* A record gets its length just before the header counts it. One that the spool had no room for still starts there. */
static bool nothing_follows(const struct ipm_snapshot *snapshot, size_t bytes) {
  const char *start = (const char *)snapshot->store;
  size_t end = snapshot->bytes, next_step = end + -end % IPM_SPOOL_STEP;
  if (end + sizeof(struct ipm_head) > bytes) return true;
  const struct ipm_head *next = (const void *)(start + end);
  bool is_cut = end == snapshot->store->spool_stops_at && end + (size_t)next->cells * IPM_CELL_BYTES > next_step;
  return is_zero(start + (is_cut && next_step <= bytes ? next_step : end + sizeof *next), start + bytes);
}

static const struct ipm_tally *tally_of(const struct ipm_activity *thread) {
  bool has_one = (size_t)thread->head.cells * IPM_CELL_BYTES >= sizeof(struct ipm_thread_record);
  return has_one ? &((const struct ipm_thread_record *)thread)->tally : NULL;
}

/* How many of the thread's calls may be recorded in part. */
static uint64_t unsettled_calls(const struct ipm_activity *thread) {
  return (ipm_get(&thread->since) == IPM_IN_PROFILER) + (tally_of(thread) ? ipm_get(&tally_of(thread)->broken_off) : 0);
}

/* A reserved cell whose length is damaged would hide the records after it. */
static bool is_half_written(const struct ipm_head *head) {
  const char *start = (const char *)head;
  return head->seal != IPM_UNSEALED || !is_zero(start + IPM_CELL_BYTES, start + (size_t)head->cells * IPM_CELL_BYTES);
}

static bool seals_are_intact(const struct ipm_snapshot *snapshot) {
  const char *at = (const char *)(snapshot->store + 1), *end = (const char *)snapshot->store + snapshot->bytes;
  size_t unfinished = 0;
  for (const struct ipm_head *head; at < end; at += (size_t)head->cells * IPM_CELL_BYTES) {
    head = (const void *)at;
    if (head->type != IPM_UNFINISHED && !ipm_seal_is_intact(head)) return false;
    unfinished += head->type == IPM_UNFINISHED && is_half_written(head);
  }
  /* Only a thread that died in the profiler, or jumped out of it, leaves one half written. */
  for (size_t thread = 0; thread < snapshot->records[IPM_THREAD].count; thread++)
    unfinished = ipm_growth(unsettled_calls(snapshot->records[IPM_THREAD].items[thread]), unfinished);
  return !unfinished;
}

static bool codes_are_intact(const struct ipm_snapshot *snapshot) {
  for (size_t loss = 0; loss < IPM_LENGTH(snapshot->rank->lost); loss++)
    if (!ipm_coded_is_intact(&snapshot->rank->lost[loss])) return false;
  for (size_t id = 0; id < snapshot->records[IPM_REGION].count; id++) {
    const struct ipm_region *region = snapshot->regions[id].record;
    if (!ipm_coded_is_intact(&region->exits) || !ipm_coded_real_is_intact(&region->flops)) return false;
  }
  return ipm_coded_real_is_intact(&snapshot->rank->ns_per_tick) &&
         ipm_coded_real_is_intact(&snapshot->rank->ticks_lived);
}

static bool samples_are_intact(const struct ipm_snapshot *snapshot) {
  for (size_t at = 0; at < snapshot->records[IPM_SAMPLES].count; at++) {
    const struct ipm_samples *samples = snapshot->records[IPM_SAMPLES].items[at];
    for (const struct ipm_sample_node *node = samples->nodes; node < samples->nodes + IPM_NODES_PER_RECORD; node++) {
      uint64_t state = ipm_get(&node->state);
      if (state && state != ipm_node_state(node->frame, ipm_node_parent(state), ipm_node_micros(state))) return false;
    }
  }
  return true;
}

static uint64_t ticks_lived(const struct ipm_snapshot *snapshot) {
  return ipm_snapshot_last_activity(snapshot) - snapshot->rank->began;
}

/* One damaged time would otherwise stretch every rank of the job. A clock that is behind the job's says nothing, and
 * the timeline vouches for the time that it spans. */
static bool ended_in_the_past(const struct ipm_snapshot *snapshot) {
  const double skew_ns = 60e9, drift = 1.01;
  double elapsed_ns = (double)ipm_snapshot_ns(snapshot, ticks_lived(snapshot));
  uint64_t age_ns = ipm_growth(snapshot->rank->began_epoch_ns, ipm_clock_ns(CLOCK_REALTIME));
  double spanned_ns = (double)snapshot->timeline->bin_ms * 1e6 * IPM_TIME_BINS;
  return elapsed_ns < MOST_NS && (!age_ns || elapsed_ns < (double)age_ns * drift + skew_ns || elapsed_ns < spanned_ns);
}

/* The start is stored twice, which for format 1 takes the place of a seal. */
static bool starts_agree(const struct ipm_snapshot *snapshot) {
  const struct ipm_region_time *run = snapshot->regions[0].time;
  return !run || ipm_get(&run->entered) == snapshot->rank->began;
}

/* Its two words are stored one by one, so its object may be that of another call: a file or a communicator. */
static bool call_under_way_is_possible(const struct ipm_snapshot *snapshot, const struct ipm_activity *thread) {
  if (ipm_get(&thread->since) <= IPM_IN_CALL) return true;
  uint32_t object = ipm_object_in(ipm_get(&thread->site_word));
  return ipm_get(&thread->since) >= snapshot->rank->began &&
         ipm_snapshot_knows_key(snapshot, 0, ipm_get(&thread->call_word)) &&
         (object <= snapshot->records[IPM_FILE].count || object <= snapshot->records[IPM_COMMUNICATOR].count);
}

static bool row_is_possible(const struct ipm_row *row, double most_ticks, double unsettled) {
  double count = (double)ipm_get(&row->count), ticks = (double)ipm_get(&row->ticks);
  const double margin = 1.001;
  if (ticks > most_ticks * margin && !unsettled) return false;
  if (row->head.type == IPM_REQUEST) return count == 1;
  double least = (double)ipm_get(&row->least), most = (double)ipm_get(&row->most);
  double bytes = (double)ipm_get(&row->bytes) * (ipm_sums_bytes(row->call_word) ? 1 : count);
  return count < MOST_CALLS && bytes < MOST_BYTES && least <= most && least * count <= ticks * margin &&
         ticks <= most * (count + unsettled) * margin && (most <= ticks || unsettled);
}

static bool rows_are_possible(const struct ipm_snapshot *snapshot, uint64_t unsettled) {
  /* One thread may complete the requests of all. */
  double most_ticks = (double)snapshot->records[IPM_THREAD].count * (double)ticks_lived(snapshot);
  for (size_t at = 0; at < snapshot->records[IPM_ROW].count; at++)
    if (!row_is_possible(ipm_snapshot_row(snapshot, at), most_ticks, (double)unsettled)) return false;
  return true;
}

/* The main thread's time in calls by its rows, less that by its timeline, as a share of the latter. */
static double excess_of_time(const struct ipm_snapshot *snapshot) {
  double by_rows = 0, by_timeline = 0;
  for (size_t at = 0; at < snapshot->records[IPM_ROW].count; at++) {
    const struct ipm_row *row = ipm_snapshot_row(snapshot, at);
    if (row->call_word & IPM_ON_MAIN) by_rows += (double)ipm_get(&row->ticks);
  }
  for (size_t bin = 0; bin < IPM_TIME_BINS; bin++)
    for (int part = 0; part < IPM_MAX_PARTS; part++) by_timeline += (double)snapshot->timeline->ticks[bin][part];
  return (by_rows - by_timeline) / (by_timeline + 1);
}

/* Whether the rows hold more than their tallies allow, and whether less. */
struct balance {
  bool has_more, has_less;
};

static void weigh(struct balance *balance, uint64_t found, uint64_t tallied, uint64_t leeway) {
  balance->has_more |= ipm_growth(tallied, found) > leeway;
  balance->has_less |= ipm_growth(found, tallied) > leeway;
}

static struct balance balance_of_rows(const struct ipm_snapshot *snapshot) {
  static struct sums by_thread[UINT16_MAX + 1];
  const struct ipm_list *threads = &snapshot->records[IPM_THREAD];
  for (size_t at = 0; at < threads->count; at++)
    by_thread[((const struct ipm_head *)threads->items[at])->id] = (struct sums){0};
  for (size_t at = 0; at < snapshot->records[IPM_ROW].count; at++) {
    const struct ipm_row *row = ipm_snapshot_row(snapshot, at);
    if (row->head.type != IPM_ROW) continue;
    by_thread[row->head.id].calls += ipm_get(&row->count);
    if (ipm_sums_bytes(row->call_word)) by_thread[row->head.id].summed_bytes += ipm_get(&row->bytes);
  }
  struct balance balance = {0};
  for (size_t at = 0; at < threads->count; at++) {
    const struct ipm_activity *thread = threads->items[at];
    const struct ipm_tally *tally = tally_of(thread);
    if (!tally) continue;
    uint64_t unsettled = unsettled_calls(thread);
    weigh(&balance, by_thread[thread->head.id].calls, ipm_get(&tally->calls), unsettled);
    if (!unsettled) weigh(&balance, by_thread[thread->head.id].summed_bytes, ipm_get(&tally->summed_bytes), 0);
  }
  return balance;
}

static const char *check_numbers(const struct ipm_snapshot *snapshot) {
  const double time_margin = 1e-3;
  const struct ipm_rank *rank = snapshot->rank;
  uint64_t unsettled = 0;
  bool has_tallies = true, is_cut = snapshot->bytes == snapshot->store->spool_stops_at;
  for (size_t at = 0; at < snapshot->records[IPM_THREAD].count; at++) {
    const struct ipm_activity *thread = snapshot->records[IPM_THREAD].items[at];
    unsettled += unsettled_calls(thread);
    has_tallies &= tally_of(thread) != NULL;
    if (has_tallies && !is_cut && !call_under_way_is_possible(snapshot, thread)) return impossible;
  }
  bool lacks_calls =
      is_cut || ipm_coded_value(&rank->lost[IPM_LOST_CALLS]) || ipm_coded_value(&rank->lost[IPM_LOST_REQUESTS]);
  bool may_be_unsettled = is_cut || !has_tallies || ipm_coded_value(&rank->lost[IPM_LOST_THREADS]);
  struct balance balance = balance_of_rows(snapshot);
  double excess = excess_of_time(snapshot);
  /* A copy that was made while the rank ran has later rows than tallies. Damage would add counts or time, not both. */
  bool is_moving = balance.has_more && !balance.has_less && excess > 0;
  if (!starts_agree(snapshot) || !ended_in_the_past(snapshot) ||
      !rows_are_possible(snapshot, unsettled + may_be_unsettled + is_moving))
    return impossible;
  if (is_moving) return NULL;
  if (balance.has_more || (balance.has_less && !is_cut)) return wrong_sum;
  if (unsettled || !has_tallies) return NULL;
  return excess > time_margin || (excess < -time_margin && !lacks_calls) ? wrong_sum : NULL;
}

const char *find_damage(const struct ipm_snapshot *snapshot, size_t bytes) {
  const struct ipm_store_header *header = snapshot->store;
  if (header->checksum)
    return header->checksum == ipm_checksum(header + 1, snapshot->bytes - sizeof *header) ? NULL : broken_seal;
  if (!nothing_follows(snapshot, bytes)) return ipm_damaged;
  return seals_are_intact(snapshot) && codes_are_intact(snapshot) && samples_are_intact(snapshot)
             ? check_numbers(snapshot)
             : broken_seal;
}
