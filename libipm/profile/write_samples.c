/* A task's samples: for each thread, a tree with one node per line. */
#include "profile/write.h"

void ipm_write_frame(struct ipm_xml *xml, const struct ipm_snapshot *snapshot, uint64_t frame) {
  static const char marks[] = "+@=:";
  unsigned tag = ipm_frame_tag_in(frame), id = tag & IPM_FRAME_ID_MASK, kind = tag - id;
  uint64_t value = ipm_frame_value_in(frame);
  if (ipm_snapshot_knows_frame(snapshot, frame)) {
    ipm_xml_number(xml, id, 10);
    ipm_xml_bytes(xml, &marks[kind / IPM_FRAME_FUNCTION], 1);
    ipm_xml_number(xml, value, kind == IPM_FRAME_SCRIPT ? 10 : 16);
  } else if (tag == IPM_FRAME_REGION || tag == IPM_FRAME_REGION_ASIDE) {
    ipm_xml_raw(xml, tag == IPM_FRAME_REGION ? "region:" : "aside:");
    ipm_xml_number(xml, value < snapshot->records[IPM_REGION].count ? value : 0, 10);
  } else if (tag == IPM_FRAME_CALL && value < snapshot->call_table->count) {
    ipm_xml_raw(xml, "call:");
    ipm_xml_text(xml, snapshot->call_table->calls[value].name);
  } else {
    static const char words[][12] = {"kernel", "gap", "full", "unknown", "profiler"};
    ipm_xml_raw(xml, tag - IPM_FRAME_KERNEL < IPM_LENGTH(words) ? words[tag - IPM_FRAME_KERNEL] : "unknown");
  }
}

/* False once a node is not in use: in the copy of a living rank's spool, later ones may be. */
static bool write_nodes(struct ipm_xml *xml, const struct ipm_snapshot *snapshot, const struct ipm_samples *samples,
                        uint32_t *written) {
  for (const struct ipm_sample_node *node = samples->nodes; node < samples->nodes + IPM_NODES_PER_RECORD; node++) {
    uint64_t state = atomic_load_explicit(&node->state, memory_order_acquire);
    if (!state || ipm_node_parent(state) > *written) return false;
    ipm_xml_number(xml, ipm_node_parent(state), 10);
    ipm_xml_raw(xml, " ");
    ipm_write_frame(xml, snapshot, node->frame);
    ipm_xml_raw(xml, " ");
    ipm_xml_number(xml, ipm_node_micros(state), 10);
    ipm_xml_raw(xml, "\n");
    ++*written;
  }
  return true;
}

void ipm_write_samples(struct ipm_xml *xml, const struct ipm_snapshot *snapshot) {
  const struct ipm_samples *const *records = (const struct ipm_samples *const *)snapshot->records[IPM_SAMPLES].items;
  for (size_t at = 0, count = snapshot->records[IPM_SAMPLES].count; at < count;) {
    uint32_t thread = records[at]->head.id, written = 0;
    IPM_TAG(xml, "<samples", ">\n", COUNT("thread", thread));
    for (bool goes_on = true; at < count && records[at]->head.id == thread; at++)
      goes_on = goes_on && write_nodes(xml, snapshot, records[at], &written);
    ipm_xml_raw(xml, "</samples>\n");
  }
}
