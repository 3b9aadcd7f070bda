/* Streams XML through a fixed buffer. Numbers are formatted by hand: printf is slow, and follows the locale. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/base.h"

enum { IPM_XML_CHUNK_BYTES = 64 << 10 };

struct ipm_sink {
  void (*deliver)(void *receiver, const char *bytes, size_t length);
  void *receiver;
};

struct ipm_xml {
  struct ipm_sink sink;
  size_t used;
  char buffer[IPM_XML_CHUNK_BYTES];
};

void ipm_xml_flush(struct ipm_xml *xml);

/* For bytes that do not all fit the buffer. */
void ipm_xml_flush_through(struct ipm_xml *xml, const char *bytes, size_t length);

/* Markup, as it is. Inline, so that a literal costs a store or two. */
IPM_INLINE void ipm_xml_bytes(struct ipm_xml *xml, const char *bytes, size_t length) {
  if (IPM_UNLIKELY(length > sizeof xml->buffer - xml->used)) {
    ipm_xml_flush_through(xml, bytes, length);
  } else {
    memcpy(xml->buffer + xml->used, bytes, length);
    xml->used += length;
  }
}

IPM_INLINE void ipm_xml_raw(struct ipm_xml *xml, const char *markup) { ipm_xml_bytes(xml, markup, strlen(markup)); }

/* Several pieces of markup, up to a NULL. */
__attribute__((sentinel)) void ipm_xml_join(struct ipm_xml *xml, ...);

/* Anyone's text, escaped; bytes that XML cannot hold become \xNN. */
void ipm_xml_text(struct ipm_xml *xml, const char *text);

void ipm_xml_number(struct ipm_xml *xml, uint64_t number, unsigned base);

/* A number of billionths, such as nanoseconds, as a decimal. */
void ipm_xml_billionths(struct ipm_xml *xml, uint64_t billionths);

/* Whole numbers stay whole. */
void ipm_xml_real(struct ipm_xml *xml, double number);

struct ipm_attribute {
  const char *name; /* NULL for one that is left out */
  enum { IPM_AS_TEXT, IPM_AS_COUNT, IPM_AS_INTEGER, IPM_AS_SECONDS, IPM_AS_REAL } form;
  union {
    const char *text;
    uint64_t count;
    int64_t integer;
    double real;
  };
};

#define TEXT(name, value) ((struct ipm_attribute){name, IPM_AS_TEXT, .text = (value)})
#define COUNT(name, value) ((struct ipm_attribute){name, IPM_AS_COUNT, .count = (value)})
#define INTEGER(name, value) ((struct ipm_attribute){name, IPM_AS_INTEGER, .integer = (value)})
#define SECONDS(name, ns) ((struct ipm_attribute){name, IPM_AS_SECONDS, .count = (ns)})
#define REAL_NUMBER(name, value) ((struct ipm_attribute){name, IPM_AS_REAL, .real = (value)})
#define ONLY_IF(condition, attribute) ((condition) ? (attribute) : (struct ipm_attribute){0})

void ipm_xml_tag(struct ipm_xml *xml, const char *start, const char *end, const struct ipm_attribute *list,
                 size_t count);

/* Writes markup, attributes, and more markup: IPM_TAG(xml, "<sent", "/>", COUNT("count", 3)). */
#define IPM_TAG(xml, start, end, ...)                                 \
  ipm_xml_tag(xml, start, end, (struct ipm_attribute[]){__VA_ARGS__}, \
              IPM_LENGTH(((struct ipm_attribute[]){__VA_ARGS__})))

/* Ends a start tag, and writes the element's text and end tag. */
void ipm_xml_content(struct ipm_xml *xml, const char *text, const char *element);
