/* Any bytes are either refused or written as well-formed XML. */
#include <expat.h>

#include "check.h"
#include "profile/write.h"

static void parse(void *parser, const char *bytes, size_t length) {
  CHECK(XML_Parse(parser, bytes, (int)length, XML_FALSE) == XML_STATUS_OK);
}

static void write_profile(struct ipm_survey *survey) {
  static struct ipm_summary summary;
  static struct ipm_xml xml = {.deliver = parse};
  XML_Parser parser = xml.receiver = XML_ParserCreate(NULL);
  ipm_survey_total(survey, IPM_STATE_DEAD, 0);
  ipm_summary_of_rank(&summary, survey);
  ipm_write_profile_head(&xml, &summary, survey, true);
  ipm_write_profile_task(&xml, survey, true);
  ipm_write_profile_tail(&xml);
  ipm_xml_flush(&xml);
  CHECK(XML_Parse(parser, NULL, 0, XML_TRUE) == XML_STATUS_OK);
  XML_ParserFree(parser);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static struct ipm_survey survey;
  void *store;
  CHECK(posix_memalign(&store, IPM_CELL_BYTES, size) == 0);
  if (!ipm_survey_open(&survey, memcpy(store, data, size), size)) write_profile(&survey);
  ipm_survey_close(&survey);
  free(store);
  return 0;
}
