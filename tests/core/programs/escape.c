/* Writes each text of standard input, where NULs part them, as an attribute and as content; and some numbers. */
#include "check.h"
#include "profile/xml.h"

static void print(void *file, const char *bytes, size_t length) { CHECK(fwrite(bytes, 1, length, file) == length); }

int main(void) {
  static struct ipm_xml xml = {.deliver = print};
  char *text = NULL;
  size_t room = 0;
  xml.receiver = stdout;
  ipm_xml_raw(&xml, "<all");
  ipm_attr_count(&xml, "largest", UINT64_MAX);
  ipm_attr_int(&xml, "least", INT32_MIN);
  ipm_attr_seconds(&xml, "none", 0);
  ipm_attr_seconds(&xml, "tiny", 1);
  ipm_attr_seconds(&xml, "round", 12500000000);
  ipm_attr_real(&xml, "quarter", 0.25);
  ipm_attr_real(&xml, "whole", 4e15 + 1);
  ipm_attr_real(&xml, "huge", 1e19);
  ipm_xml_raw(&xml, ">");
  while (getdelim(&text, &room, '\0', stdin) > 0) {
    ipm_xml_raw(&xml, "<text");
    ipm_attr_text(&xml, "copy", text);
    ipm_xml_content(&xml, text, "text");
  }
  free(text);
  ipm_xml_raw(&xml, "</all>");
  ipm_xml_flush(&xml);
}
