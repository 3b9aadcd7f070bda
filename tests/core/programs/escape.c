/* Writes each text of standard input, where NULs part them, as an attribute and as content; and some numbers. */
#include "check.h"
#include "profile/xml.h"

static void print(void *file, const char *bytes, size_t length) { CHECK(fwrite(bytes, 1, length, file) == length); }

int main(void) {
  static struct ipm_xml xml = {.sink.deliver = print};
  char *text = NULL;
  size_t room = 0;
  xml.sink.receiver = stdout;
  IPM_TAG(&xml, "<all", ">", COUNT("largest", UINT64_MAX), INTEGER("least", INT32_MIN), SECONDS("none", 0),
          SECONDS("tiny", 1), SECONDS("round", 12500000000), REAL_NUMBER("quarter", 0.25),
          REAL_NUMBER("whole", 4e15 + 1), REAL_NUMBER("huge", 1e19));
  while (getdelim(&text, &room, '\0', stdin) > 0) {
    IPM_TAG(&xml, "<text", "", TEXT("copy", text));
    ipm_xml_content(&xml, text, "text");
  }
  free(text);
  ipm_xml_raw(&xml, "</all>");
  ipm_xml_flush(&xml);
}
