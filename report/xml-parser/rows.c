#include "rows.h"

#include "json.h"

#include <errno.h>
#include <stdlib.h>

#define HASH_NONFATAL_OOM 1
#include <uthash.h>

#define SPACES " \t\r\n"

struct text {
  UT_hash_handle hh;
  int64_t position;
  char bytes[];
};

static bool position_of(struct row_maker *maker, const char *bytes, int64_t *position) {
  size_t length = strlen(bytes);
  struct text *text;
  HASH_FIND(hh, maker->known_texts, bytes, length, text);
  if (!text && (text = malloc(sizeof *text + length + 1))) {
    memcpy(text->bytes, bytes, length + 1);
    text->position = HASH_COUNT(maker->known_texts);
    HASH_ADD(hh, maker->known_texts, bytes, length, text);
    put_string(maker->texts, bytes, ',');
    if (!text->hh.tbl) {
      free(text);
      text = NULL;
    }
  }
  if (!text) {
    snprintf(maker->fault, FAULT_BYTES, "its texts do not fit in memory");
    return false;
  }
  *position = text->position;
  return true;
}

void forget_texts(struct row_maker *maker) {
  struct text *text = maker->known_texts;
  HASH_CLEAR(hh, maker->known_texts);
  for (struct text *next; text; text = next) {
    next = text->hh.next;
    free(text);
  }
}

static bool is_all_read(const char *text, const char *end) {
  return end != text && (!*end || !end[strspn(end, SPACES)]);
}

static bool read_real(const char *text, double *real) {
  char *end;
  *real = strtod(text, &end);
  return is_all_read(text, end);
}

static bool read_whole(const char *text, char type, int64_t *whole) {
  char *end;
  errno = 0;
  *whole = strtoll(text, &end, 10);
  if (errno || !is_all_read(text, end)) {
    /* IPM 2 writes some whole numbers as 1.6000e+05. */
    double real;
    if (!read_real(text, &real) || !(real > -0x1p63 && real < 0x1p63)) return false;
    *whole = (int64_t)real;
  }
  return type == INT64 || *whole == (type == INT32 ? (int32_t)*whole : (int8_t)*whole);
}

static bool read_cell(struct row_maker *maker, const struct column *column, const char *text, union cell *cell) {
  if (column->type == TEXT) return position_of(maker, text, &cell->whole);
  if (column->type == REAL ? read_real(text, &cell->real) : read_whole(text, column->type, &cell->whole)) return true;
  snprintf(maker->fault, FAULT_BYTES, "%s is '%.40s', which is no number, or too large", column->name, text);
  return false;
}

bool prepare_rows(struct row_maker *maker, struct rows *rows) {
  for (int at = 0; at < rows->table->attributes; at++) {
    const struct column *column = &rows->table->columns[at];
    if (column->preset && !read_cell(maker, column, column->preset, &rows->presets[at])) return false;
  }
  return true;
}

static int column_named(const struct table *table, const char *name) {
  for (int at = 0; at < table->attributes; at++)
    if (*table->columns[at].name == *name && !strcmp(table->columns[at].name, name)) return at;
  return -1;
}

bool begin_row(struct row_maker *maker, struct rows *rows, int64_t parent, const char **attributes) {
  const struct table *table = rows->table;
  union cell *cells = maker->cells + 1;
  uint32_t stated = 0;
  maker->rows = rows;
  maker->words_length = 0;
  maker->cells[0].whole = parent;
  memcpy(cells, rows->presets, sizeof rows->presets);
  for (; *attributes; attributes += 2) {
    int at = column_named(table, attributes[0]);
    if (at < 0) continue;
    if (!read_cell(maker, &table->columns[at], attributes[1], &cells[at])) return false;
    stated |= 1U << at;
  }
  for (int at = 0; at < table->attributes; at++) {
    if (!table->columns[at].preset && !(stated >> at & 1)) {
      snprintf(maker->fault, FAULT_BYTES, "a <%s> has no %s", table->tag, table->columns[at].name);
      return false;
    }
  }
  return true;
}

void add_row_text(struct row_maker *maker, const char *text, size_t length) {
  if (maker->words_length + length < MOST_WORD_BYTES) memcpy(maker->words + maker->words_length, text, length);
  maker->words_length += length;
}

static bool refuse_words(struct row_maker *maker) {
  const struct table *table = maker->rows->table;
  snprintf(maker->fault, FAULT_BYTES, "a <%s> does not hold %s", table->tag, table->words_meaning);
  return false;
}

static bool read_words(struct row_maker *maker) {
  const struct table *table = maker->rows->table;
  if (maker->words_length >= MOST_WORD_BYTES) return refuse_words(maker);
  maker->words[maker->words_length] = '\0';
  char *rest = maker->words;
  for (int at = table->attributes; at < table->attributes + table->words; at++) {
    const char *word = strtok_r(rest, SPACES, &rest);
    if (!word && !(word = table->columns[at].preset)) return refuse_words(maker);
    if (!read_cell(maker, &table->columns[at], word, &maker->cells[1 + at])) return false;
  }
  return !strtok_r(rest, SPACES, &rest) || refuse_words(maker);
}

bool end_row(struct row_maker *maker) {
  const struct table *table = maker->rows->table;
  if (table->words && !read_words(maker)) return false;
  fwrite_unlocked(maker->cells, sizeof(union cell), 1 + table->attributes + table->words, maker->rows->output);
  maker->rows = NULL;
  return true;
}
