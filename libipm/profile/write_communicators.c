/* The communicators that a rank belongs to. */
#include "profile/write.h"

void ipm_write_members(struct ipm_xml *xml, const struct ipm_communicator *communicator) {
  if (!communicator || !communicator->run_count) return;
  for (uint32_t at = 0; at < communicator->run_count; at++) {
    ipm_xml_raw(xml, at ? "," : " members=\"");
    ipm_xml_number(xml, (uint32_t)communicator->runs[at].first, 10);
    ipm_xml_raw(xml, "-");
    ipm_xml_number(xml, (uint32_t)communicator->runs[at].last, 10);
    ipm_xml_raw(xml, ":");
    ipm_xml_number(xml, (uint32_t)communicator->runs[at].step, 10);
  }
  ipm_xml_raw(xml, "\"");
}

static void write_hash(struct ipm_xml *xml, const char *name, uint64_t hash) {
  ipm_xml_join(xml, " ", name, "=\"", NULL);
  ipm_xml_number(xml, hash, 16);
  ipm_xml_raw(xml, "\"");
}

static void write_communicator(struct ipm_xml *xml, const struct ipm_snapshot *snapshot,
                               const struct ipm_communicator *communicator, const struct ipm_communicator_use *use) {
  IPM_TAG(xml, "<communicator", "", COUNT("id", communicator->head.id), COUNT("size", communicator->size));
  write_hash(xml, "family", communicator->family);
  if (use) {
    write_hash(xml, "identity", use->identity);
    IPM_TAG(xml, "", "", ONLY_IF(use->made > 1, COUNT("made", use->made)),
            ONLY_IF(use->name[0], TEXT("name", use->name)));
    ipm_write_frames_of(xml, snapshot, use->site);
  }
  ipm_write_members(xml, communicator);
  ipm_xml_raw(xml, "/>\n");
}

/* Every rank has an MPI_COMM_SELF, and few use it. */
static bool is_unused_self(const struct ipm_snapshot *snapshot, const struct ipm_communicator *communicator,
                           const struct ipm_communicator_use *use) {
  if (communicator->size != 1 || (use && use->site)) return false;
  for (size_t at = 0; at < snapshot->records[IPM_ROW].count; at++) {
    const struct ipm_row *row = ipm_snapshot_row(snapshot, at);
    if (ipm_snapshot_communicator(snapshot, row->site_word, row->call_word) == communicator) return false;
  }
  return true;
}

void ipm_write_communicators(struct ipm_xml *xml, const struct ipm_snapshot *snapshot) {
  const struct ipm_list *all = &snapshot->records[IPM_COMMUNICATOR], *uses = &snapshot->records[IPM_COMMUNICATOR_USE];
  ipm_xml_raw(xml, "<communicators>\n");
  for (size_t at = 0, next_use = 0; at < all->count; at++) {
    const struct ipm_communicator *communicator = all->items[at];
    const struct ipm_communicator_use *use = next_use < uses->count ? uses->items[next_use] : NULL;
    if (use && use->head.id != communicator->head.id) use = NULL;
    next_use += use != NULL;
    if (communicator->family && !is_unused_self(snapshot, communicator, use))
      write_communicator(xml, snapshot, communicator, use);
  }
  ipm_xml_raw(xml, "</communicators>\n");
}
