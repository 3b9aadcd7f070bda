/* The sums of a survey: each region's wall time and its four parts. */
#include "core/clock.h"
#include "profile/survey.h"

uint64_t ipm_survey_ns(const struct ipm_survey *survey, uint64_t ticks) {
  const double longest = 0x1p62;
  double ns = (double)ticks * survey->rank->ns_per_tick + 0.5;
  return (uint64_t)(ns < longest ? ns : longest);
}

static uint64_t later(uint64_t a, uint64_t b) { return a > b ? a : b; }

uint64_t ipm_survey_last_activity(const struct ipm_survey *survey) {
  uint64_t last = later(survey->rank->began, survey->rank->ended);
  for (size_t at = 0; at < survey->records[IPM_THREAD].count; at++) {
    const struct ipm_activity *thread = survey->records[IPM_THREAD].items[at];
    last = later(last, later(ipm_get(&thread->since), ipm_get(&thread->ended)));
  }
  for (size_t id = 0; id < survey->records[IPM_REGION].count; id++)
    last = later(last, ipm_get(&survey->regions[id].record->entered));
  return last;
}

static void add_time(struct ipm_survey *survey, uint64_t what, uint64_t ticks) {
  if (!(what & IPM_ON_MAIN)) return;
  const struct ipm_call_name *call = ipm_survey_call(survey, what);
  struct ipm_region_sums *sums = &survey->regions[ipm_region_in(what)].sums;
  uint64_t ns = ipm_survey_ns(survey, ticks);
  sums->part_ns[ipm_part_of(call->kind)] += ns;
  if (call->text[0] == 'M') sums->mpi_calls_ns += ns;
}

static void add_own_calls(struct ipm_survey *survey) {
  for (size_t at = 0; at < survey->records[IPM_ROW].count; at++) {
    const struct ipm_row *row = survey->records[IPM_ROW].items[at];
    if (ipm_row_is_call(row)) add_time(survey, row->what, ipm_get(&row->ticks));
  }
  for (size_t at = 0; at < survey->records[IPM_THREAD].count; at++) {
    const struct ipm_activity *thread = survey->records[IPM_THREAD].items[at];
    uint64_t ticks = ipm_survey_ticks_in_call(survey, thread);
    if (ticks) add_time(survey, ipm_get(&thread->what), ticks);
  }
}

static void read_own_meters(struct ipm_survey *survey, struct ipm_region_node *node) {
  uint64_t entered = ipm_get(&node->record->entered);
  uint64_t ticks = ipm_get(&node->record->ticks) + (entered ? ipm_ticks_between(entered, survey->ended) : 0);
  double flops = node->record->flops;
  node->sums.wall_ns = ipm_survey_ns(survey, ticks);
  node->sums.flops = flops >= 0 && flops < 1e100 ? flops : 0;
  node->sums.spent = node->record->spent;
}

/* Rounding, or a kill between two stores, must not leave a region shorter than its calls. */
static void cover_parts(struct ipm_region_sums *sums) {
  uint64_t in_calls = 0;
  for (int part = 0; part < IPM_PARTS; part++) in_calls += sums->part_ns[part];
  sums->wall_ns = later(sums->wall_ns, in_calls);
}

static void take_away_meters(struct ipm_region_sums *from, const struct ipm_region_sums *inner) {
  from->wall_ns = ipm_ticks_between(inner->wall_ns, from->wall_ns);
  from->spent.user_ns = ipm_ticks_between(inner->spent.user_ns, from->spent.user_ns);
  from->spent.system_ns = ipm_ticks_between(inner->spent.system_ns, from->spent.system_ns);
  for (int at = 0; at < IPM_MAX_COUNTERS; at++)
    from->spent.counters[at] = ipm_ticks_between(inner->spent.counters[at], from->spent.counters[at]);
}

void ipm_survey_total(struct ipm_survey *survey, enum ipm_state state, uint64_t ended) {
  struct ipm_region_node *nodes = survey->regions;
  size_t count = survey->records[IPM_REGION].count;
  survey->state = survey->rank->ended ? IPM_STATE_FINISHED : state;
  survey->ended = survey->rank->ended ? survey->rank->ended : later(ended, ipm_survey_last_activity(survey));
  for (size_t id = 0; id < count; id++) read_own_meters(survey, &nodes[id]);
  add_own_calls(survey);

  survey->outside = nodes[0].sums;
  for (size_t id = count - 1; id > 0; id--) {
    struct ipm_region_sums *sums = &nodes[id].sums, *parent = &nodes[nodes[id].record->parent].sums;
    cover_parts(sums);
    for (int part = 0; part < IPM_PARTS; part++) parent->part_ns[part] += sums->part_ns[part];
    parent->mpi_calls_ns += sums->mpi_calls_ns;
    parent->flops += sums->flops;
    if (nodes[id].record->parent == 0) take_away_meters(&survey->outside, sums);
  }
  cover_parts(&nodes[0].sums);
  cover_parts(&survey->outside);
}

double ipm_survey_flops(const struct ipm_survey *survey, const struct ipm_region_sums *sums) {
  for (int at = 0; at < IPM_MAX_COUNTERS && sums->flops == 0; at++) {
    const char *name = survey->rank->counter_names[at];
    if (strcmp(name, "PAPI_DP_OPS") == 0 || strcmp(name, "PAPI_FP_OPS") == 0) return (double)sums->spent.counters[at];
  }
  return sums->flops;
}
