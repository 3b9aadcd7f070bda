/* Parses a piece of a profile with expat, without Python's lock. ipm/readers/xml/native.py mirrors these types. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { MOST_COLUMNS = 24, MOST_TABLES = 8, FAULT_BYTES = 200 };

struct output {
  char *bytes;
  size_t length;
};

/* The letters are numpy's for the same types. A text becomes its position in `texts`. */
enum type { INT8 = 'b', INT32 = 'i', INT64 = 'q', REAL = 'd', TEXT = 'U' };

struct column {
  const char *name;
  const char *preset; /* for an attribute that is left out; NULL if it is required */
  char type;
};

/* Elements that are too many to become objects. Each is a row of 8-byte cells: its parent's position in `tree`,
 * its attributes, and the words of its text. */
struct table {
  const char *tag, *parent_tag;
  const char *words_meaning; /* for the message if there are more or fewer */
  int attributes, words;
  struct column columns[MOST_COLUMNS];
};

enum ending { WHOLE, RAN_OUT, BAD_XML, BAD_VALUE, NO_MEMORY };

/* The outputs hold the root and those of its children that are complete. */
struct parsed {
  struct output tree;  /* JSON, each followed by a comma: [parent's position, tag, attributes, text] */
  struct output texts; /* JSON strings, each followed by a comma */
  struct output rows[MOST_TABLES];
  int64_t head_end;   /* the offset after the root's start tag; 0 if there is none */
  int64_t kept_end;   /* the offset after the last complete child */
  int64_t kept_lines; /* between those two */
  int64_t line;       /* of the fault */
  int ending;
  char fault[FAULT_BYTES];
};

/* `encoding` overrides the declared one unless it is NULL. Elements with `skipped_tag` are left out. */
__attribute__((visibility("default"))) void ipm_parse_xml(const char *xml, int length, const char *encoding,
                                                          const struct table *tables, int table_count,
                                                          const char *skipped_tag, struct parsed *parsed);
__attribute__((visibility("default"))) void ipm_free_parsed(struct parsed *parsed);
