/* Texts in JSON, which Python turns into objects quickly. */
#pragma once

#include <stdio.h>
#include <string.h>

static inline void put_escaped(FILE *json, const char *text, size_t length) {
  for (size_t at = 0; at < length; at++) {
    unsigned char byte = text[at];
    if (byte == '\n')
      fputs_unlocked("\\n", json);
    else if (byte < ' ' || byte == '"' || byte == '\\')
      fprintf(json, "\\u%04x", byte);
    else
      putc_unlocked(byte, json);
  }
}

static inline void put_string(FILE *json, const char *text, char after) {
  putc_unlocked('"', json);
  put_escaped(json, text, strlen(text));
  putc_unlocked('"', json);
  putc_unlocked(after, json);
}
