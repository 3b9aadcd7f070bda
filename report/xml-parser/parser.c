#include "parser.h"

#include "json.h"
#include "rows.h"

#include <expat.h>
#include <locale.h>
#include <stdlib.h>

enum { MOST_DEPTH = 4096 };

struct open_element {
  int64_t position;
  unsigned tables; /* a bit for each whose rows it holds */
};

struct parse {
  XML_Parser expat;
  struct parsed *parsed;
  const char *skipped_tag;
  FILE *tree;
  bool is_text_open; /* only the text before an element's first child is kept */
  int64_t elements;
  int depth;
  int depth_off_tree; /* within a row or a skipped element */
  struct open_element open[MOST_DEPTH];
  struct row_maker maker;
  int table_count;
  struct rows rows[MOST_TABLES];
  long kept_tree, kept_rows[MOST_TABLES];
};

static void refuse(struct parse *parse) {
  parse->parsed->ending = BAD_VALUE;
  XML_StopParser(parse->expat, XML_FALSE);
}

static void close_text(struct parse *parse) {
  if (parse->is_text_open) fputs_unlocked("\"],", parse->tree);
  parse->is_text_open = false;
}

static void keep_what_is_read(struct parse *parse) {
  parse->parsed->kept_end = XML_GetCurrentByteIndex(parse->expat) + XML_GetCurrentByteCount(parse->expat);
  parse->kept_tree = ftell(parse->tree);
  for (int at = 0; at < parse->table_count; at++) parse->kept_rows[at] = ftell(parse->rows[at].output);
}

static struct rows *rows_for(struct parse *parse, const char *tag) {
  unsigned tables = parse->depth ? parse->open[parse->depth - 1].tables : 0;
  for (int at = 0; tables >> at; at++)
    if (tables >> at & 1 && !strcmp(tag, parse->rows[at].table->tag)) return &parse->rows[at];
  return NULL;
}

static void add_to_tree(struct parse *parse, int64_t parent, const char *tag, const char **attributes) {
  fprintf(parse->tree, "[%lld,", (long long)parent);
  put_string(parse->tree, tag, ',');
  putc_unlocked('{', parse->tree);
  for (; *attributes; attributes += 2) {
    put_string(parse->tree, attributes[0], ':');
    put_string(parse->tree, attributes[1], attributes[2] ? ',' : ' ');
  }
  fputs_unlocked("},\"", parse->tree);
  parse->is_text_open = true;

  unsigned tables = 0;
  for (int at = 0; at < parse->table_count; at++)
    tables |= (unsigned)!strcmp(tag, parse->rows[at].table->parent_tag) << at;
  parse->open[parse->depth++] = (struct open_element){parse->elements++, tables};
}

static void on_start(void *data, const char *tag, const char **attributes) {
  struct parse *parse = data;
  if (parse->depth_off_tree) {
    parse->depth_off_tree++;
    return;
  }
  close_text(parse);
  struct rows *rows = rows_for(parse, tag);
  int64_t parent = parse->depth ? parse->open[parse->depth - 1].position : -1;
  if (rows || (parse->depth && !strcmp(tag, parse->skipped_tag))) {
    parse->depth_off_tree = 1;
    if (rows && !begin_row(&parse->maker, rows, parent, attributes)) refuse(parse);
  } else if (parse->depth == MOST_DEPTH) {
    snprintf(parse->parsed->fault, FAULT_BYTES, "its elements are nested more than %d deep", MOST_DEPTH);
    refuse(parse);
  } else {
    add_to_tree(parse, parent, tag, attributes);
    if (parent < 0) {
      close_text(parse);
      keep_what_is_read(parse);
      parse->parsed->head_end = parse->parsed->kept_end;
    }
  }
}

static void on_end(void *data, const char *tag) {
  (void)tag;
  struct parse *parse = data;
  if (parse->parsed->ending == BAD_VALUE) /* expat still ends an empty element after it is stopped */
    return;
  if (parse->depth_off_tree) {
    if (!--parse->depth_off_tree && parse->maker.rows && !end_row(&parse->maker)) refuse(parse);
    return;
  }
  close_text(parse);
  if (--parse->depth == 1) keep_what_is_read(parse);
}

static void on_text(void *data, const char *text, int length) {
  struct parse *parse = data;
  if (parse->is_text_open)
    put_escaped(parse->tree, text, length);
  else if (parse->maker.rows)
    add_row_text(&parse->maker, text, length);
}

/* With this handler, expat leaves entities in text unexpanded. */
static void on_anything_else(void *data, const char *text, int length) { (void)data, (void)text, (void)length; }

static bool has_run_out(enum XML_Error error) {
  return error == XML_ERROR_NO_ELEMENTS || error == XML_ERROR_UNCLOSED_TOKEN || error == XML_ERROR_PARTIAL_CHAR ||
         error == XML_ERROR_UNCLOSED_CDATA_SECTION;
}

static void run_expat(struct parse *parse, const char *xml, int length) {
  struct parsed *parsed = parse->parsed;
  XML_SetUserData(parse->expat, parse);
  XML_SetElementHandler(parse->expat, on_start, on_end);
  XML_SetCharacterDataHandler(parse->expat, on_text);
  XML_SetDefaultHandler(parse->expat, on_anything_else);
  if (XML_Parse(parse->expat, xml, length, XML_TRUE) == XML_STATUS_OK) return;
  enum XML_Error error = XML_GetErrorCode(parse->expat);
  if (has_run_out(error)) {
    parsed->ending = RAN_OUT;
    return;
  }
  parsed->line = (int64_t)XML_GetCurrentLineNumber(parse->expat);
  if (parsed->ending != BAD_VALUE) {
    parsed->ending = error == XML_ERROR_NO_MEMORY ? NO_MEMORY : BAD_XML;
    snprintf(parsed->fault, FAULT_BYTES, "%s", XML_ErrorString(error));
  }
}

static FILE *opened(struct output *output) { return open_memstream(&output->bytes, &output->length); }

static bool open_outputs(struct parse *parse, const struct table *tables) {
  struct parsed *parsed = parse->parsed;
  if (!(parse->tree = opened(&parsed->tree)) || !(parse->maker.texts = opened(&parsed->texts))) return false;
  for (int at = 0; at < parse->table_count; at++) {
    parse->rows[at] = (struct rows){.table = &tables[at], .output = opened(&parsed->rows[at])};
    if (!parse->rows[at].output || !prepare_rows(&parse->maker, &parse->rows[at])) return false;
  }
  return true;
}

static void close_output(struct parsed *parsed, FILE *file) {
  if (!file) return;
  bool has_failed = ferror(file);
  if (fclose(file) || has_failed) parsed->ending = NO_MEMORY;
}

static void close_outputs(struct parse *parse) {
  struct parsed *parsed = parse->parsed;
  close_output(parsed, parse->maker.texts);
  close_output(parsed, parse->tree);
  parsed->tree.length = parse->kept_tree;
  for (int at = 0; at < parse->table_count; at++) {
    close_output(parsed, parse->rows[at].output);
    parsed->rows[at].length = parse->kept_rows[at];
  }
}

static int64_t lines_in(const char *at, const char *end) {
  int64_t lines = 0;
  for (; (at = memchr(at, '\n', end - at)); at++) lines++;
  return lines;
}

void ipm_parse_xml(const char *xml, int length, const char *encoding, const struct table *tables, int table_count,
                   const char *skipped_tag, struct parsed *parsed) {
  struct parse parse = {.expat = XML_ParserCreate(encoding),
                        .parsed = parsed,
                        .skipped_tag = skipped_tag,
                        .maker.fault = parsed->fault,
                        .table_count = table_count};
  /* The caller's locale may have a decimal comma. */
  locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0), callers = uselocale(plain);
  if (plain && parse.expat && open_outputs(&parse, tables))
    run_expat(&parse, xml, length);
  else
    parsed->ending = NO_MEMORY;
  close_outputs(&parse);
  parsed->kept_lines = lines_in(xml + parsed->head_end, xml + parsed->kept_end);
  forget_texts(&parse.maker);
  XML_ParserFree(parse.expat);
  uselocale(callers);
  if (plain) freelocale(plain);
}

void ipm_free_parsed(struct parsed *parsed) {
  free(parsed->tree.bytes);
  free(parsed->texts.bytes);
  for (int at = 0; at < MOST_TABLES; at++) free(parsed->rows[at].bytes);
}
