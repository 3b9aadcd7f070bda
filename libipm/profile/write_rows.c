/* A task's rows, and what follows from them: traffic, files and sites. */
#include "profile/row_groups.h"
#include "profile/write.h"

static bool is_known(const struct ipm_snapshot *snapshot, uint32_t site) {
  return site && (site < IPM_STACK_SITE || site - IPM_STACK_SITE < snapshot->records[IPM_STACK].count);
}

static uint32_t known_site(const struct ipm_snapshot *snapshot, uint64_t site_word, uint64_t call_word) {
  return !ipm_sums_bytes(call_word) && is_known(snapshot, ipm_site_in(site_word)) ? ipm_site_in(site_word) : 0;
}

void ipm_write_place(struct ipm_xml *xml, const struct ipm_snapshot *snapshot, uint64_t site_word, uint64_t call_word) {
  uint32_t file = ipm_snapshot_file(snapshot, site_word, call_word);
  const struct ipm_communicator *communicator = ipm_snapshot_communicator(snapshot, site_word, call_word);
  IPM_TAG(
      xml, "", "", INTEGER("orank", ipm_peer_in(call_word)), COUNT("region", ipm_region_in(call_word)),
      COUNT("callsite", known_site(snapshot, site_word, call_word)), ONLY_IF(file, COUNT("file", file)),
      ONLY_IF(communicator && ipm_snapshot_is_collective(snapshot, call_word), COUNT("comm_size", communicator->size)),
      ONLY_IF(communicator && communicator->family, COUNT("comm", communicator->head.id)));
}

static uint64_t size_of_one(const struct ipm_row *row) {
  if (row->head.type == IPM_REQUEST) return 0;
  return ipm_sums_bytes(row->call_word) ? ipm_least_size_in(row->site_word) : ipm_get(&row->bytes);
}

static void write_row(struct ipm_xml *xml, const struct ipm_snapshot *snapshot, const struct ipm_row *row, size_t key) {
  bool is_pending = row->head.type == IPM_REQUEST;
  uint64_t count = ipm_get(&row->count), total = ipm_row_total_bytes(row), ticks = ipm_get(&row->ticks);
  IPM_TAG(xml, "<hent", "", COUNT("key", key), TEXT("call", ipm_snapshot_call(snapshot, row->call_word)->name),
          COUNT("bytes", size_of_one(row)),
          ONLY_IF(ipm_sums_bytes(row->call_word) && total != count * size_of_one(row), COUNT("total_bytes", total)));
  ipm_write_place(xml, snapshot, row->site_word, row->call_word);
  /* The main thread's table also has its untimed calls from before the start, and others' receives that it completed.
   */
  bool is_mains = (row->call_word & IPM_ON_MAIN) || (row->head.id == snapshot->rank->main_thread && !ticks);
  IPM_TAG(xml, "", "", COUNT("count", count), COUNT("tid", is_mains ? 0 : row->head.id),
          ONLY_IF(ipm_fold_in(row->call_word), COUNT("folded", ipm_fold_in(row->call_word))),
          ONLY_IF(is_pending, COUNT("pending", 1)));
  const uint64_t times[] = {ticks, is_pending ? ticks : ipm_get(&row->least), is_pending ? ticks : ipm_get(&row->most)};
  for (size_t at = 0; at < IPM_LENGTH(times); at++) {
    ipm_xml_raw(xml, at ? " " : ">");
    ipm_xml_billionths(xml, ipm_snapshot_ns(snapshot, times[at] < ticks ? times[at] : ticks));
  }
  ipm_xml_raw(xml, "</hent>\n");
}

void ipm_write_rows(struct ipm_xml *xml, const struct ipm_snapshot *snapshot) {
  size_t rows = snapshot->records[IPM_ROW].count, keys = 0;
  uint64_t calls = 0;
  for (size_t at = 0; at < rows; at++) {
    if (!ipm_row_is_call(ipm_snapshot_row(snapshot, at))) continue;
    keys++;
    calls += ipm_get(&ipm_snapshot_row(snapshot, at)->count);
  }
  IPM_TAG(xml, "<hash", ">\n", COUNT("nlog", calls), COUNT("nkey", keys));
  for (size_t at = 0, key = 0; at < rows; at++)
    if (ipm_row_is_call(ipm_snapshot_row(snapshot, at)))
      write_row(xml, snapshot, ipm_snapshot_row(snapshot, at), ++key);
  ipm_xml_raw(xml, "</hash>\n");
}

static uint64_t by_direction_region_and_peer(const struct ipm_snapshot *snapshot, const struct ipm_row *row) {
  (void)snapshot;
  uint64_t direction = row->call_word & (IPM_SENT | IPM_RECEIVED);
  if (!direction || row->head.type == IPM_REQUEST) return IPM_UNLISTED;
  return direction | ipm_call_word(0, ipm_region_in(row->call_word), ipm_peer_in(row->call_word));
}

void ipm_write_traffic(struct ipm_xml *xml, struct ipm_snapshot *snapshot) {
  ipm_sort_rows(snapshot, by_direction_region_and_peer);
  ipm_xml_raw(xml, "<traffic>\n");
  for (struct ipm_group group = {0}; ipm_next_group(snapshot, by_direction_region_and_peer, &group);) {
    struct ipm_totals totals = {0};
    for (size_t at = group.first; at < group.end; at++)
      ipm_totals_add(&totals, snapshot, ipm_snapshot_row(snapshot, at));
    IPM_TAG(xml, group.order & IPM_SENT ? "<sent" : "<received", "/>\n", COUNT("region", ipm_region_in(group.order)),
            INTEGER("orank", ipm_peer_in(group.order)), COUNT("count", totals.count),
            COUNT("total_bytes", totals.bytes));
  }
  ipm_xml_raw(xml, "</traffic>\n");
}

static uint64_t by_file(const struct ipm_snapshot *snapshot, const struct ipm_row *row) {
  uint32_t file = ipm_snapshot_file(snapshot, row->site_word, row->call_word);
  return file ? file : IPM_UNLISTED;
}

static void write_file(struct ipm_xml *xml, const struct ipm_snapshot *snapshot, struct ipm_group group) {
  const struct ipm_text *path = snapshot->records[IPM_FILE].items[group.order - 1];
  struct ipm_totals totals[IPM_FILE_ACCESSES] = {0};
  for (size_t at = group.first; at < group.end; at++) {
    const struct ipm_row *row = ipm_snapshot_row(snapshot, at);
    ipm_totals_add(&totals[ipm_snapshot_call(snapshot, row->call_word)->file_access], snapshot, row);
  }
  const struct ipm_totals *reads = &totals[IPM_FILE_READ], *writes = &totals[IPM_FILE_WRITE];
  IPM_TAG(xml, "<file", "/>\n", COUNT("id", group.order), TEXT("path", path->text), COUNT("reads", reads->count),
          COUNT("bytes_read", reads->bytes), SECONDS("read_s", reads->ns), COUNT("writes", writes->count),
          COUNT("bytes_written", writes->bytes), SECONDS("write_s", writes->ns),
          COUNT("metas", totals[IPM_FILE_META].count), SECONDS("meta_s", totals[IPM_FILE_META].ns));
}

static uint32_t file_under_way(const struct ipm_snapshot *snapshot, size_t at) {
  const struct ipm_activity *thread = snapshot->records[IPM_THREAD].items[at];
  if (!ipm_snapshot_ticks_in_call(snapshot, thread)) return 0;
  return ipm_snapshot_file(snapshot, ipm_get(&thread->site_word), ipm_get(&thread->call_word));
}

/* A call under way may be the first on its file, or from its site. */
static bool is_new(const struct ipm_snapshot *snapshot, size_t thread,
                   uint32_t (*under_way)(const struct ipm_snapshot *, size_t), ipm_row_order *of_row) {
  uint32_t id = under_way(snapshot, thread);
  for (size_t at = 0; id && at < thread; at++)
    if (under_way(snapshot, at) == id) return false;
  for (size_t at = 0; id && at < snapshot->records[IPM_ROW].count; at++)
    if (of_row(snapshot, ipm_snapshot_row(snapshot, at)) == id) return false;
  return id != 0;
}

void ipm_write_files(struct ipm_xml *xml, struct ipm_snapshot *snapshot) {
  if (snapshot->records[IPM_FILE].count) ipm_sort_rows(snapshot, by_file);
  ipm_xml_raw(xml, "<files>\n");
  for (struct ipm_group group = {0}; ipm_next_group(snapshot, by_file, &group);) write_file(xml, snapshot, group);
  for (size_t at = 0; at < snapshot->records[IPM_THREAD].count; at++)
    if (is_new(snapshot, at, file_under_way, by_file))
      write_file(xml, snapshot, (struct ipm_group){.order = file_under_way(snapshot, at)});
  ipm_xml_raw(xml, "</files>\n");
}

static void write_binaries(struct ipm_xml *xml, const struct ipm_snapshot *snapshot) {
  ipm_xml_raw(xml, "<binaries>\n");
  for (size_t id = 0; id < snapshot->records[IPM_BINARY].count; id++) {
    const struct ipm_binary *binary = snapshot->records[IPM_BINARY].items[id];
    IPM_TAG(xml, "<binary", "/>\n", COUNT("id", id), TEXT("kind", id ? "library" : "program"),
            TEXT("path", binary->path), TEXT("build_id", binary->build_id), COUNT("size", binary->size),
            COUNT("mtime_ns", binary->mtime_ns));
  }
  ipm_xml_raw(xml, "</binaries>\n");
}

static void write_script_functions(struct ipm_xml *xml, const struct ipm_snapshot *snapshot) {
  for (size_t id = 0; id < snapshot->records[IPM_SCRIPT_FUNCTION].count; id++) {
    const char *text = ((const struct ipm_text *)snapshot->records[IPM_SCRIPT_FUNCTION].items[id])->text;
    char name[256];
    size_t length = strcspn(text, "\n");
    ipm_copy_text(name, length < sizeof name ? length + 1 : sizeof name, text);
    IPM_TAG(xml, "<script_function", "/>\n", COUNT("id", id), TEXT("name", name),
            TEXT("path", text[length] ? text + length + 1 : ""));
  }
}

void ipm_write_frames_of(struct ipm_xml *xml, const struct ipm_snapshot *snapshot, uint32_t site) {
  if (!is_known(snapshot, site)) return;
  const struct ipm_stack *stack =
      site < IPM_STACK_SITE ? NULL : snapshot->records[IPM_STACK].items[site - IPM_STACK_SITE];
  ipm_xml_raw(xml, " frames=\"");
  for (size_t at = 0; at < (stack ? stack->depth : 1); at++) {
    uint64_t frame = stack ? stack->frames[at] : site;
    if (!ipm_snapshot_knows_frame(snapshot, frame)) break;
    if (at) ipm_xml_raw(xml, " ");
    ipm_write_frame(xml, snapshot, frame);
  }
  ipm_xml_raw(xml, "\"");
}

static void write_site(struct ipm_xml *xml, const struct ipm_snapshot *snapshot, uint32_t site) {
  IPM_TAG(xml, "<site", "", COUNT("id", site));
  ipm_write_frames_of(xml, snapshot, site);
  ipm_xml_raw(xml, "/>\n");
}

static uint64_t by_site(const struct ipm_snapshot *snapshot, const struct ipm_row *row) {
  uint32_t site = known_site(snapshot, row->site_word, row->call_word);
  return site ? site : IPM_UNLISTED;
}

static uint32_t site_under_way(const struct ipm_snapshot *snapshot, size_t at) {
  const struct ipm_activity *thread = snapshot->records[IPM_THREAD].items[at];
  if (!ipm_snapshot_ticks_in_call(snapshot, thread)) return 0;
  return known_site(snapshot, ipm_get(&thread->site_word), ipm_get(&thread->call_word));
}

void ipm_write_sites(struct ipm_xml *xml, struct ipm_snapshot *snapshot) {
  write_binaries(xml, snapshot);
  write_script_functions(xml, snapshot);
  ipm_sort_rows(snapshot, by_site);
  ipm_xml_raw(xml, "<sites>\n");
  for (struct ipm_group group = {0}; ipm_next_group(snapshot, by_site, &group);) write_site(xml, snapshot, group.order);
  for (size_t at = 0; at < snapshot->records[IPM_THREAD].count; at++)
    if (is_new(snapshot, at, site_under_way, by_site)) write_site(xml, snapshot, site_under_way(snapshot, at));
  ipm_xml_raw(xml, "</sites>\n");
}
