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

void *ipm_module_table_reserve(struct ipm_module_table *table) {
  IPM_LOCKED();
  return table->id || store_schema(table) ? ipm_store_append(table->row_bytes, table->id) : NULL;
}

void ipm_module_table_hide(void *stored) {
  struct ipm_head *head = stored;
  ipm_unseal(head);
  head->type = IPM_UNFINISHED;
}

void ipm_module_table_put(const struct ipm_module_table *table, void *stored, const void *row) {
  struct ipm_head *head = stored;
  ipm_unseal(head);
  memcpy(head + 1, (const struct ipm_head *)row + 1, table->row_bytes - sizeof *head);
  ipm_record_publish(head, IPM_MODULE_ROW, table->is_sealed ? IPM_ALL_WORDS : 0);
}

void *ipm_module_table_add(struct ipm_module_table *table, const void *row) {
  IPM_LOCKED();
  void *stored = ipm_module_table_reserve(table);
  if (stored) ipm_module_table_put(table, stored, row);
  return stored;
}
