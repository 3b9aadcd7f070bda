/* A task's tree of regions, each with its totals by call. */
#include "profile/row_groups.h"
#include "profile/write.h"

void ipm_write_times(struct ipm_xml *xml, const struct ipm_snapshot *snapshot, const struct ipm_region_sums *sums) {
  size_t mpi = ipm_snapshot_find_text(snapshot, IPM_TEXT_FAMILY, "MPI");
  bool has_cpu_time = snapshot->state == IPM_TASK_FINISHED;
  IPM_TAG(xml, "", "", SECONDS("wtime", sums->wall_ns), ONLY_IF(has_cpu_time, SECONDS("utime", sums->spent.user_ns)),
          ONLY_IF(has_cpu_time, SECONDS("stime", sums->spent.system_ns)),
          SECONDS("mtime", mpi < IPM_MAX_FAMILIES ? sums->family_ns[mpi] : 0));
  for (size_t part = 0; part < snapshot->texts[IPM_TEXT_PART].count; part++) {
    ipm_xml_join(xml, " ", ipm_snapshot_text(snapshot, IPM_TEXT_PART, part), "_s=\"", NULL);
    ipm_xml_billionths(xml, sums->part_ns[part]);
    ipm_xml_raw(xml, "\"");
  }
}

/* IPM 2 calls a family a module. */
void ipm_write_families(struct ipm_xml *xml, const struct ipm_snapshot *snapshot, const struct ipm_region_sums *sums) {
  IPM_TAG(xml, "<modules", ">", COUNT("nmod", snapshot->texts[IPM_TEXT_FAMILY].count));
  for (size_t family = 0; family < snapshot->texts[IPM_TEXT_FAMILY].count; family++) {
    IPM_TAG(xml, "<module", "/>", TEXT("name", ipm_snapshot_text(snapshot, IPM_TEXT_FAMILY, family)),
            SECONDS("time", sums->family_ns[family]));
  }
  ipm_xml_raw(xml, "</modules>\n");
}

static void write_counters(struct ipm_xml *xml, const struct ipm_snapshot *snapshot,
                           const struct ipm_region_sums *sums) {
  /* Until the rank has finished, those of open regions were never read. */
  int events = snapshot->state == IPM_TASK_FINISHED ? snapshot->texts[IPM_TEXT_COUNTER].count : 0;
  if (!events && sums->flops == 0) return;
  IPM_TAG(xml, "<hpm", ">", TEXT("api", events ? "PAPI" : "IPM"), INTEGER("ncounter", events + (sums->flops > 0)),
          INTEGER("eventset", 0), REAL_NUMBER("gflop", ipm_gflops(snapshot, sums)));
  if (sums->flops > 0) {
    ipm_xml_raw(xml, "<counter name=\"flops\">");
    ipm_xml_real(xml, sums->flops);
    ipm_xml_raw(xml, "</counter>");
  }
  for (int at = 0; at < events; at++) {
    IPM_TAG(xml, "<counter", ">", TEXT("name", ipm_snapshot_text(snapshot, IPM_TEXT_COUNTER, at)));
    ipm_xml_number(xml, sums->spent.counters[at], 10);
    ipm_xml_raw(xml, "</counter>");
  }
  ipm_xml_raw(xml, "</hpm>\n");
}

static uint32_t position_of(const struct ipm_snapshot *snapshot, const struct ipm_row *row) {
  return snapshot->regions[ipm_region_in(row->call_word)].position;
}

/* In this order the rows of a region and of all inside it lie together. */
static uint64_t by_region_and_call(const struct ipm_snapshot *snapshot, const struct ipm_row *row) {
  return (uint64_t)position_of(snapshot, row) * IPM_MAX_CALLS + ipm_call_in(row->call_word);
}

static size_t first_row_from(const struct ipm_snapshot *snapshot, uint32_t position) {
  size_t low = 0, high = snapshot->records[IPM_ROW].count;
  while (low < high) {
    size_t middle = (low + high) / 2;
    if (position_of(snapshot, snapshot->records[IPM_ROW].items[middle]) < position)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

static void write_functions(struct ipm_xml *xml, const struct ipm_snapshot *snapshot, uint32_t position,
                            uint32_t regions) {
  static struct ipm_totals totals[IPM_MAX_CALLS]; /* left zeroed */
  for (size_t at = first_row_from(snapshot, position), end = first_row_from(snapshot, position + regions); at < end;
       at++) {
    const struct ipm_row *row = snapshot->records[IPM_ROW].items[at];
    if (ipm_row_is_call(row)) ipm_totals_add(&totals[ipm_call_in(row->call_word)], snapshot, row);
  }
  for (size_t id = 0; id < snapshot->call_table->count; id++) {
    if (totals[id].count) {
      IPM_TAG(xml, "<func", ">", TEXT("name", snapshot->call_table->calls[id].name), COUNT("count", totals[id].count),
              COUNT("bytes", totals[id].bytes));
      ipm_xml_billionths(xml, totals[id].ns);
      ipm_xml_raw(xml, "</func>\n");
    }
    memset(&totals[id], 0, sizeof *totals);
  }
}

/* Region 0 stands for ipm_noregion here. Leaves the element open. */
static void open_region(struct ipm_xml *xml, const struct ipm_snapshot *snapshot, uint32_t id) {
  const struct ipm_region_node *node = &snapshot->regions[id];
  const struct ipm_region_sums *sums = id ? &node->sums : &snapshot->outside;
  IPM_TAG(xml, "<region", "", TEXT("label", id ? node->record->label : "ipm_noregion"), COUNT("id", id),
          COUNT("nexits", id ? ipm_coded_value(&node->record->exits) : 1));
  ipm_write_times(xml, snapshot, sums);
  IPM_TAG(xml, "", ">\n", ONLY_IF(id && node->time && ipm_get(&node->time->entered), COUNT("open", 1)));
  ipm_write_families(xml, snapshot, sums);
  write_counters(xml, snapshot, sums);
  write_functions(xml, snapshot, node->position, id ? node->size : 1);
}

/* NOLINTNEXTLINE(misc-no-recursion): the snapshot has checked the depth */
static void write_children(struct ipm_xml *xml, const struct ipm_snapshot *snapshot, uint32_t id) {
  const struct ipm_region_node *nodes = snapshot->regions;
  IPM_TAG(xml, "<regions", ">\n", COUNT("n", nodes[id].children + (id == 0)));
  for (uint32_t child = nodes[id].first_child; child; child = nodes[child].next_sibling) {
    open_region(xml, snapshot, child);
    if (nodes[child].children) write_children(xml, snapshot, child);
    ipm_xml_raw(xml, "</region>\n");
  }
  if (id == 0) {
    open_region(xml, snapshot, 0);
    ipm_xml_raw(xml, "</region>\n");
  }
  ipm_xml_raw(xml, "</regions>\n");
}

void ipm_write_regions(struct ipm_xml *xml, struct ipm_snapshot *snapshot) {
  ipm_sort_rows(snapshot, by_region_and_call);
  write_children(xml, snapshot, 0);
}
