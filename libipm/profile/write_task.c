/* The parts of a task that describe the rank as a whole. */
#include "profile/write.h"
#include "store/timeline.h"

static void write_allocation(struct ipm_xml *xml, const struct ipm_snapshot *snapshot) {
  static const char names[IPM_ALLOCATION_FACTS][12] = {"partition", "step", "array_task", "cpus", "gpus"};
  for (size_t fact = 0; fact < IPM_ALLOCATION_FACTS; fact++) {
    const char *text = ipm_snapshot_text(snapshot, IPM_TEXT_ALLOCATION, fact);
    if (*text) IPM_TAG(xml, "", "", TEXT(names[fact], text));
  }
}

static void write_identity(struct ipm_xml *xml, const struct ipm_snapshot *snapshot) {
  static const char states[][9] = {"finished", "running", "dead"};
  const struct ipm_rank *rank = snapshot->rank;
  const char *account = ipm_snapshot_text(snapshot, IPM_TEXT_ACCOUNT, 0);
  uint64_t final_ns = rank->began_epoch_ns + snapshot->regions[0].sums.wall_ns;
  IPM_TAG(xml, "<task", ">\n", TEXT("ipm_version", IPM_VERSION), TEXT("cookie", rank->job.cookie),
          INTEGER("mpi_rank", rank->rank), INTEGER("mpi_size", rank->ranks),
          SECONDS("stamp_init", rank->began_epoch_ns), SECONDS("stamp_final", final_ns),
          TEXT("username", rank->job.user), TEXT("allocationname", *account ? account : IPM_UNKNOWN_TEXT),
          COUNT("flags", 0), INTEGER("pid", rank->pid), TEXT("state", states[snapshot->state]));
  IPM_TAG(xml, "<job", "", INTEGER("nhosts", rank->hosts), INTEGER("ntasks", rank->ranks),
          COUNT("start", rank->began_epoch_ns / 1000000000), COUNT("final", final_ns / 1000000000),
          TEXT("cookie", rank->job.cookie), TEXT("code", ipm_snapshot_job_name(snapshot)));
  write_allocation(xml, snapshot);
  ipm_xml_content(xml, rank->scheduler_job, "job");

  char system[sizeof rank->machine + sizeof "_Linux"];
  stpcpy(stpcpy(system, rank->machine), "_Linux");
  IPM_TAG(xml, "<host", "", TEXT("mach_name", rank->machine), TEXT("mach_info", system));
  ipm_xml_content(xml, rank->host, "host");
}

static void write_performance(struct ipm_xml *xml, const struct ipm_snapshot *snapshot) {
  const struct ipm_rank *rank = snapshot->rank;
  const struct ipm_region_sums *run = &snapshot->regions[0].sums;
  ipm_xml_raw(xml, "<perf");
  ipm_write_times(xml, snapshot, run);
  IPM_TAG(xml, "", "/>\n", REAL_NUMBER("gflop", ipm_gflops(snapshot, run)),
          ONLY_IF(snapshot->state == IPM_TASK_FINISHED, REAL_NUMBER("gbyte", (double)rank->peak_kib / (1 << 20))),
          INTEGER("omp_num_threads", rank->omp_threads > 0 ? rank->omp_threads : 1),
          COUNT("threads", snapshot->records[IPM_THREAD].count),
          SECONDS("init_s", ipm_snapshot_ns(snapshot, rank->init_ticks)),
          SECONDS("paused_s", ipm_snapshot_paused_ns(snapshot)),
          ONLY_IF(snapshot->state == IPM_TASK_FINISHED && rank->queued_ns,
                  SECONDS("queued_s", rank->queued_ns - rank->queued_before_ns)),
          SECONDS("call_cost_s", (uint64_t)(rank->call_cost_ticks * ipm_coded_real_value(&rank->ns_per_tick) + 0.5)));
  ipm_write_families(xml, snapshot, run);

  uint64_t sent = 0, received = 0;
  for (size_t at = 0; at < snapshot->records[IPM_ROW].count; at++) {
    const struct ipm_row *row = snapshot->records[IPM_ROW].items[at];
    if (row->call_word & IPM_SENT) sent += ipm_row_total_bytes(row);
    if (row->call_word & IPM_RECEIVED) received += ipm_row_total_bytes(row);
  }
  IPM_TAG(xml, "<switch", "/>\n", COUNT("bytes_tx", sent), COUNT("bytes_rx", received));
}

static void write_circumstances(struct ipm_xml *xml, const struct ipm_snapshot *snapshot) {
  IPM_TAG(xml, "<cmdline", "", TEXT("realpath", ipm_snapshot_program(snapshot)), TEXT("md5sum", ""));
  ipm_xml_content(xml, ipm_snapshot_text(snapshot, IPM_TEXT_COMMAND, 0), "cmdline");
  ipm_xml_raw(xml, "<mpi_library");
  ipm_xml_content(xml, snapshot->rank->mpi_library, "mpi_library");
  for (size_t at = 0; at < snapshot->texts[IPM_TEXT_SETTING].count; at++) {
    ipm_xml_raw(xml, "<env");
    ipm_xml_content(xml, ipm_snapshot_text(snapshot, IPM_TEXT_SETTING, at), "env");
  }
}

static void write_timeline(struct ipm_xml *xml, const struct ipm_snapshot *snapshot) {
  struct ipm_timeline timeline = *snapshot->timeline;
  uint64_t wall = ipm_growth(snapshot->rank->began, snapshot->ended) % (1ULL << 62);
  size_t last = ipm_timeline_reach(&timeline, wall);
  for (size_t at = 0; at < snapshot->records[IPM_THREAD].count; at++) {
    const struct ipm_activity *thread = snapshot->records[IPM_THREAD].items[at];
    uint64_t ticks = ipm_snapshot_ticks_in_call(snapshot, thread), call_word = ipm_get(&thread->call_word);
    if (ticks && (call_word & IPM_ON_MAIN))
      ipm_timeline_add(&timeline, ipm_snapshot_call(snapshot, call_word)->part, ticks, wall);
  }
  IPM_TAG(xml, "<timeline", ">", SECONDS("step_s", timeline.bin_ms * 1000000));
  for (size_t part = 1; part < snapshot->texts[IPM_TEXT_PART].count; part++) {
    const char *name = ipm_snapshot_text(snapshot, IPM_TEXT_PART, part);
    ipm_xml_join(xml, "<", name, NULL);
    for (size_t bin = 0; bin <= last; bin++) {
      ipm_xml_raw(xml, bin ? " " : ">");
      ipm_xml_number(xml, (ipm_snapshot_ns(snapshot, timeline.ticks[bin][part]) + 500) / 1000, 10);
    }
    ipm_xml_join(xml, "</", name, ">", NULL);
  }
  ipm_xml_raw(xml, "</timeline>\n");
}

static void write_calls_under_way(struct ipm_xml *xml, const struct ipm_snapshot *snapshot) {
  const struct ipm_activity *idle_main = NULL;
  for (size_t at = 0; snapshot->state != IPM_TASK_FINISHED && at < snapshot->records[IPM_THREAD].count; at++) {
    const struct ipm_activity *thread = snapshot->records[IPM_THREAD].items[at];
    uint64_t ticks = ipm_snapshot_ticks_in_call(snapshot, thread), site_word = ipm_get(&thread->site_word);
    uint64_t call_word = ipm_get(&thread->call_word);
    bool is_main = thread->head.id == snapshot->rank->main_thread;
    if (!ticks && is_main) idle_main = thread;
    if (!ticks) continue;
    IPM_TAG(xml, "<calling", "", TEXT("call", ipm_snapshot_call(snapshot, call_word)->name));
    ipm_write_place(xml, snapshot, site_word, call_word);
    IPM_TAG(xml, "", "", COUNT("tid", is_main ? 0 : thread->head.id),
            SECONDS("seconds", ipm_snapshot_ns(snapshot, ticks)));
    if (ipm_snapshot_is_collective(snapshot, call_word))
      ipm_write_members(xml, ipm_snapshot_communicator(snapshot, site_word, call_word));
    ipm_xml_raw(xml, "/>\n");
  }
  if (!idle_main) return;
  uint64_t since =
      ipm_get(&idle_main->ended) > snapshot->rank->began ? ipm_get(&idle_main->ended) : snapshot->rank->began;
  IPM_TAG(xml, "<idle", "/>\n", SECONDS("seconds", ipm_snapshot_ns(snapshot, ipm_growth(since, snapshot->ended))));
}

static void write_loss(struct ipm_xml *xml, const char *what, uint64_t count) {
  if (count) IPM_TAG(xml, "<lost", "/>\n", TEXT("what", what), COUNT("count", count));
}

static void write_losses(struct ipm_xml *xml, const struct ipm_snapshot *snapshot) {
  static const char folds[][5] = {"", "site", "size", "peer"};
  static const char losses[IPM_LOSSES][16] = {"stacks", "regions",  "nesting",   "labels",  "files",
                                              "calls",  "requests", "libraries", "threads", "communicators",
                                              "store",  "census",   "functions"};
  uint64_t folded[IPM_LENGTH(folds)] = {0};
  for (size_t at = 0; at < snapshot->records[IPM_ROW].count; at++) {
    const struct ipm_row *row = snapshot->records[IPM_ROW].items[at];
    folded[ipm_fold_in(row->call_word)] += ipm_get(&row->count);
  }
  for (size_t fold = IPM_WITHOUT_SITE; fold < IPM_LENGTH(folds); fold++) write_loss(xml, folds[fold], folded[fold]);
  for (int loss = 0; loss < IPM_LOSSES; loss++)
    write_loss(xml, losses[loss], ipm_coded_value(&snapshot->rank->lost[loss]));
  write_loss(xml, "spool", snapshot->bytes == snapshot->store->spool_stops_at);
}

void ipm_write_profile_task(struct ipm_xml *xml, struct ipm_snapshot *snapshot, bool with_rows) {
  write_identity(xml, snapshot);
  write_performance(xml, snapshot);
  write_circumstances(xml, snapshot);
  ipm_write_regions(xml, snapshot);
  if (with_rows) ipm_write_rows(xml, snapshot);
  ipm_write_traffic(xml, snapshot);
  ipm_write_files(xml, snapshot);
  if (with_rows) ipm_write_sites(xml, snapshot);
  if (with_rows) ipm_write_communicators(xml, snapshot);
  if (with_rows) ipm_write_samples(xml, snapshot);
  write_timeline(xml, snapshot);
  ipm_write_module_tables(xml, snapshot);
  write_calls_under_way(xml, snapshot);
  write_losses(xml, snapshot);
  if (snapshot->texts[IPM_TEXT_STRAY_EXIT].count)
    IPM_TAG(xml, "<stray_exit", "/>\n", TEXT("label", ipm_snapshot_text(snapshot, IPM_TEXT_STRAY_EXIT, 0)));
  IPM_TAG(xml, "<internal", "/>\n</task>\n", INTEGER("rank", snapshot->rank->rank), COUNT("logrank", 0));
}
