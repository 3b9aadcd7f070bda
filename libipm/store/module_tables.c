#include "store/module_tables.h"

#include "store/store.h"

static bool store_schema(struct ipm_module_table *table) {
  static uint32_t schema_count;
  uint32_t columns = 0;
  while (columns < IPM_MAX_COLUMNS && table->columns[columns].name[0]) columns++;
  struct ipm_schema *schema = ipm_store_append(sizeof *schema + columns * sizeof *schema->columns, schema_count + 1);
  if (!schema) return false;
  memcpy(schema->name, table->name, sizeof schema->name);
  schema->column_count = columns;
  memcpy(schema->columns, table->columns, columns * sizeof *schema->columns);
  ipm_store_publish(&schema->head, IPM_SCHEMA);
  table->id = ++schema_count;
  return true;
}

void *ipm_module_table_add(struct ipm_module_table *table, const void *row) {
  IPM_LOCKED();
  return table->id || store_schema(table) ? ipm_store_add(IPM_MODULE_ROW, table->id, row, table->row_bytes) : NULL;
}
