#include "profile/xml.h"

#include <stdarg.h>

enum { BILLION = 1000000000 };

void ipm_xml_flush(struct ipm_xml *xml) {
  if (xml->used) xml->sink.deliver(xml->sink.receiver, xml->buffer, xml->used);
  xml->used = 0;
}

void ipm_xml_flush_through(struct ipm_xml *xml, const char *bytes, size_t length) {
  while (length > sizeof xml->buffer - xml->used) {
    size_t fitting = sizeof xml->buffer - xml->used;
    memcpy(xml->buffer + xml->used, bytes, fitting);
    xml->used += fitting;
    ipm_xml_flush(xml);
    bytes += fitting;
    length -= fitting;
  }
  memcpy(xml->buffer + xml->used, bytes, length);
  xml->used += length;
}

void ipm_xml_join(struct ipm_xml *xml, ...) {
  va_list pieces;
  va_start(pieces, xml);
  for (const char *piece; (piece = va_arg(pieces, const char *));) ipm_xml_raw(xml, piece);
  va_end(pieces);
}

/* The length of the UTF-8 character here, or 0 if there is none that XML allows. */
static size_t character_length(const unsigned char *at, size_t room) {
  static const uint32_t least_code[] = {0, 0, 0x80, 0x800, 0x10000};
  if (at[0] < 0x80) return at[0] >= ' ' && at[0] != 0x7f;
  size_t length = at[0] >= 0xf0 ? 4 : at[0] >= 0xe0 ? 3 : 2;
  if (at[0] < 0xc0 || at[0] > 0xf4 || length > room) return 0;
  uint32_t code = at[0] & (0x7f >> length);
  for (size_t next = 1; next < length; next++) {
    if ((at[next] & 0xc0) != 0x80) return 0;
    code = code << 6 | (at[next] & 0x3f);
  }
  bool is_allowed = code >= least_code[length] && code <= 0x10ffff && (code < 0xd800 || code > 0xdfff) &&
                    code != 0xfffe && code != 0xffff;
  return is_allowed ? length : 0;
}

static const char *entity_for(char character) {
  static const char special[] = "&<>\"\t\n\r";
  static const char entities[][7] = {"&amp;", "&lt;", "&gt;", "&quot;", "&#9;", "&#10;", "&#13;"};
  const char *found = character ? strchr(special, character) : NULL;
  return found ? entities[found - special] : NULL;
}

void ipm_xml_text(struct ipm_xml *xml, const char *text) {
  for (const char *end = strchr(text, 0); text < end;) {
    if (*text > '>' && *text <= '~') { /* holds the ASCII letters, and nothing that needs escaping */
      ipm_xml_bytes(xml, text++, 1);
      continue;
    }
    const char *entity = entity_for(*text);
    size_t bytes = entity ? 0 : character_length((const unsigned char *)text, end - text);
    if (entity) {
      ipm_xml_raw(xml, entity);
    } else if (bytes) {
      ipm_xml_bytes(xml, text, bytes);
    } else {
      ipm_xml_raw(xml, (unsigned char)*text < 16 ? "\\x0" : "\\x");
      ipm_xml_number(xml, (unsigned char)*text, 16);
    }
    text += bytes ? bytes : 1;
  }
}

void ipm_xml_number(struct ipm_xml *xml, uint64_t number, unsigned base) {
  char digits[20], *first = digits + sizeof digits;
  do {
    *--first = "0123456789abcdef"[base == 10 ? number % 10 : number % 16];
    number = base == 10 ? number / 10 : number / 16;
  } while (number);
  ipm_xml_bytes(xml, first, digits + sizeof digits - first);
}

void ipm_xml_billionths(struct ipm_xml *xml, uint64_t billionths) {
  char fraction[10] = ".";
  size_t length = 0;
  ipm_xml_number(xml, billionths / BILLION, 10);
  uint32_t rest = billionths % BILLION;
  for (size_t at = sizeof fraction - 1; at > 0; at--, rest /= 10) {
    fraction[at] = (char)('0' + rest % 10);
    if (!length && rest % 10) length = at + 1;
  }
  ipm_xml_bytes(xml, fraction, length);
}

void ipm_xml_real(struct ipm_xml *xml, double number) {
  if (number < 0) {
    ipm_xml_raw(xml, "-");
    number = -number;
  }
  if (number < BILLION) {
    uint64_t whole = (uint64_t)number;
    ipm_xml_billionths(xml, whole * BILLION + (uint64_t)((number - (double)whole) * BILLION));
    return;
  }
  int zeros = 0;
  for (; number >= 1e18 && zeros < 300; zeros++) number /= 10;
  ipm_xml_number(xml, number < 1e18 ? (uint64_t)number : 0, 10);
  while (zeros--) ipm_xml_raw(xml, "0");
}

static void write_attribute(struct ipm_xml *xml, const struct ipm_attribute *attribute) {
  ipm_xml_raw(xml, " ");
  /* A name is a few bytes, which a loop copies sooner than strlen and memcpy can be called. */
  for (const char *letter = attribute->name; *letter; letter++) ipm_xml_bytes(xml, letter, 1);
  bool is_negative = attribute->form == IPM_AS_INTEGER && attribute->integer < 0;
  ipm_xml_raw(xml, is_negative ? "=\"-" : "=\"");
  if (attribute->form == IPM_AS_TEXT)
    ipm_xml_text(xml, attribute->text);
  else if (attribute->form == IPM_AS_SECONDS)
    ipm_xml_billionths(xml, attribute->count);
  else if (attribute->form == IPM_AS_REAL)
    ipm_xml_real(xml, attribute->real);
  else
    ipm_xml_number(xml, is_negative ? -attribute->count : attribute->count, 10);
  ipm_xml_raw(xml, "\"");
}

void ipm_xml_tag(struct ipm_xml *xml, const char *start, const char *end, const struct ipm_attribute *list,
                 size_t count) {
  ipm_xml_raw(xml, start);
  for (size_t at = 0; at < count; at++)
    if (list[at].name) write_attribute(xml, &list[at]);
  ipm_xml_raw(xml, end);
}

void ipm_xml_content(struct ipm_xml *xml, const char *text, const char *element) {
  ipm_xml_raw(xml, ">");
  ipm_xml_text(xml, text);
  ipm_xml_join(xml, "</", element, ">\n", NULL);
}
