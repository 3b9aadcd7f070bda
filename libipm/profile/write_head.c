/* The frame of the profile: what its parts and calls mean. */
#include "profile/write.h"

static void write_parts(struct ipm_xml *xml, const struct ipm_snapshot *snapshot) {
  ipm_xml_raw(xml, "<parts>\n");
  for (size_t part = 0; part < snapshot->texts[IPM_TEXT_PART].count; part++) {
    IPM_TAG(xml, "<part", "", TEXT("name", ipm_snapshot_text(snapshot, IPM_TEXT_PART, part)));
    ipm_xml_content(xml, ipm_snapshot_text(snapshot, IPM_TEXT_PART_MEANING, part), "part");
  }
  ipm_xml_raw(xml, "</parts>\n");
}

static void write_entry(struct ipm_xml *xml, const struct ipm_snapshot *snapshot, const struct ipm_call_info *call) {
  IPM_TAG(xml, "<entry", "", TEXT("name", call->name),
          TEXT("kind", ipm_snapshot_text(snapshot, IPM_TEXT_KIND, call->kind)),
          TEXT("part", ipm_snapshot_text(snapshot, IPM_TEXT_PART, call->part)));
  for (uint32_t left = call->traits; left; left &= left - 1) {
    ipm_xml_raw(xml, left == call->traits ? " traits=\"" : " ");
    ipm_xml_text(xml, ipm_snapshot_text(snapshot, IPM_TEXT_TRAIT, __builtin_ctz(left)));
  }
  ipm_xml_raw(xml, call->traits ? "\"/>\n" : "/>\n");
}

static bool is_listed(const struct ipm_summary *summary, const struct ipm_call_table *table, size_t id, size_t family) {
  return id < table->count && summary->calls[id].was_made && table->calls[id].family == family;
}

static void write_section(struct ipm_xml *xml, const struct ipm_summary *summary, const struct ipm_snapshot *snapshot,
                          size_t family) {
  const struct ipm_call_table *table = snapshot->call_table;
  size_t count = 0;
  for (size_t id = 0; id < summary->call_count; id++) count += is_listed(summary, table, id, family);
  IPM_TAG(xml, "<section", ">\n", TEXT("module", ipm_snapshot_text(snapshot, IPM_TEXT_FAMILY, family)),
          COUNT("nentries", count));
  for (size_t id = 0; id < summary->call_count; id++)
    if (is_listed(summary, table, id, family)) write_entry(xml, snapshot, &table->calls[id]);
  ipm_xml_raw(xml, "</section>\n");
}

void ipm_write_profile_head(struct ipm_xml *xml, const struct ipm_summary *summary, const struct ipm_snapshot *any_rank,
                            bool is_partial) {
  IPM_TAG(xml, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<ipm_job_profile format=\"1\"", ">\n",
          ONLY_IF(is_partial, COUNT("partial", 1)));
  write_parts(xml, any_rank);
  IPM_TAG(xml, "<calltable", ">\n", COUNT("nsections", any_rank->texts[IPM_TEXT_FAMILY].count));
  for (size_t family = 0; family < any_rank->texts[IPM_TEXT_FAMILY].count; family++)
    write_section(xml, summary, any_rank, family);
  ipm_xml_raw(xml, "</calltable>\n");
}

void ipm_write_profile_tail(struct ipm_xml *xml) { ipm_xml_raw(xml, "</ipm_job_profile>\n"); }
