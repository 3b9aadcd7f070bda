/* The modules' own tables, written from their schemas alone. */
#include <math.h>

#include "profile/write.h"

static const char type_names[IPM_COLUMN_TYPES][8] = {
    [IPM_COLUMN_COUNT] = "count",        [IPM_COLUMN_INTEGER] = "integer", [IPM_COLUMN_REAL] = "real",
    [IPM_COLUMN_TICKS] = "seconds",      [IPM_COLUMN_REGION] = "region",   [IPM_COLUMN_TEXT] = "text",
    [IPM_COLUMN_NANOSECONDS] = "seconds"};

/* A value that cannot be read is left out, which makes it unknown. */
static void write_value(struct ipm_xml *xml, const struct ipm_snapshot *snapshot, const struct ipm_column *column,
                        const struct ipm_head *row) {
  union {
    uint64_t count;
    int64_t integer;
    double real;
  } value;
  size_t room = ipm_growth(column->offset, (size_t)row->cells * IPM_CELL_BYTES);
  if (!room) return;
  const char *field = (const char *)row + column->offset;
  if (column->type == IPM_COLUMN_TEXT && memchr(field, '\0', room)) IPM_TAG(xml, "", "", TEXT(column->name, field));
  if (room < sizeof value) return;
  memcpy(&value, field, sizeof value);
  bool is_region = column->type == IPM_COLUMN_REGION && value.count < snapshot->records[IPM_REGION].count;
  IPM_TAG(xml, "", "", ONLY_IF(column->type == IPM_COLUMN_COUNT || is_region, COUNT(column->name, value.count)),
          ONLY_IF(column->type == IPM_COLUMN_INTEGER, INTEGER(column->name, value.integer)),
          ONLY_IF(column->type == IPM_COLUMN_REAL && isfinite(value.real), REAL_NUMBER(column->name, value.real)),
          ONLY_IF(column->type == IPM_COLUMN_NANOSECONDS, SECONDS(column->name, value.count)),
          ONLY_IF(column->type == IPM_COLUMN_TICKS, SECONDS(column->name, ipm_snapshot_ns(snapshot, value.count))));
}

static void write_table(struct ipm_xml *xml, const struct ipm_snapshot *snapshot, const struct ipm_schema *schema) {
  const struct ipm_column *end = schema->columns + schema->column_count;
  const char *separator = "";
  IPM_TAG(xml, "<table", " columns=\"", TEXT("name", schema->name));
  for (const struct ipm_column *column = schema->columns; column < end; column++) {
    if (column->type >= IPM_COLUMN_TYPES) continue;
    ipm_xml_join(xml, separator, column->name, ":", type_names[column->type], NULL);
    separator = " ";
  }
  ipm_xml_raw(xml, "\">\n");
  for (size_t at = 0; at < snapshot->records[IPM_MODULE_ROW].count; at++) {
    const struct ipm_head *row = snapshot->records[IPM_MODULE_ROW].items[at];
    if (row->id != schema->head.id) continue;
    ipm_xml_raw(xml, "<row");
    for (const struct ipm_column *column = schema->columns; column < end; column++)
      write_value(xml, snapshot, column, row);
    ipm_xml_raw(xml, "/>\n");
  }
  ipm_xml_raw(xml, "</table>\n");
}

void ipm_write_module_tables(struct ipm_xml *xml, const struct ipm_snapshot *snapshot) {
  for (size_t at = 0; at < snapshot->records[IPM_SCHEMA].count; at++)
    write_table(xml, snapshot, snapshot->records[IPM_SCHEMA].items[at]);
}
