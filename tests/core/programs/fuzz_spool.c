/* Any bytes are either refused or written as well-formed XML. */
#include <expat.h>

#include "check.h"
#include "collect/recover/spool_1.h"
#include "profile/write.h"

static void parse(void *parser, const char *bytes, size_t length) {
  CHECK(XML_Parse(parser, bytes, (int)length, XML_FALSE) == XML_STATUS_OK);
}

static void write_profile(struct ipm_snapshot *snapshot) {
  static struct ipm_summary summary;
  static struct ipm_xml xml = {.sink.deliver = parse};
  XML_Parser parser = xml.sink.receiver = XML_ParserCreate(NULL);
  ipm_snapshot_total(snapshot, IPM_TASK_DEAD, 0);
  ipm_summary_of_rank(&summary, snapshot);
  ipm_write_profile_head(&xml, &summary, snapshot, true);
  ipm_write_profile_task(&xml, snapshot, true);
  ipm_write_profile_tail(&xml);
  ipm_xml_flush(&xml);
  CHECK(XML_Parse(parser, NULL, 0, XML_TRUE) == XML_STATUS_OK);
  XML_ParserFree(parser);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static struct ipm_snapshot snapshot;
  void *store;
  CHECK(posix_memalign(&store, IPM_CELL_BYTES, size) == 0);
  memcpy(store, data, size);
  if (!upgrade_spool_1(&store, &size) && !ipm_snapshot_open(&snapshot, store, size, size % 2)) write_profile(&snapshot);
  ipm_snapshot_close(&snapshot);
  free(store);
  return 0;
}
