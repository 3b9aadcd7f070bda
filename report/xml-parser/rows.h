/* Turns one element of a table into a row of numbers. What returns false has written its reason into `fault`. */
#pragma once

#include "parser.h"

#include <stdbool.h>
#include <stdio.h>

enum { MOST_WORD_BYTES = 1024 };

union cell {
  int64_t whole;
  double real;
};

struct rows {
  const struct table *table;
  FILE *output;
  union cell presets[MOST_COLUMNS];
};

struct row_maker {
  struct text *known_texts;
  FILE *texts;
  char *fault;
  struct rows *rows; /* of the row that has begun */
  union cell cells[1 + MOST_COLUMNS];
  char words[MOST_WORD_BYTES];
  size_t words_length;
};

bool prepare_rows(struct row_maker *maker, struct rows *rows);
bool begin_row(struct row_maker *maker, struct rows *rows, int64_t parent, const char **attributes);
void add_row_text(struct row_maker *maker, const char *text, size_t length);
bool end_row(struct row_maker *maker);
void forget_texts(struct row_maker *maker);
