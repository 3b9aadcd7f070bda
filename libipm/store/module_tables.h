/* A module's own table. The store holds its schema beside its rows, so the profile, `ipm-recover` and `ipm export`
 * show it with no code of the module's:
 *
 *   struct launch { struct ipm_head head; uint64_t region, count; };
 *   static struct ipm_module_table launches = IPM_MODULE_TABLE(
 *       "launches", struct launch, IPM_COLUMN(struct launch, region, REGION), IPM_COLUMN(struct launch, count, COUNT));
 *
 * Names hold lower-case letters, digits and underscores. */
#pragma once

#include "store/records.h"

enum { IPM_MAX_COLUMNS = 16 };

struct ipm_module_table {
  char name[sizeof((struct ipm_schema *)0)->name];
  size_t row_bytes;
  struct ipm_column columns[IPM_MAX_COLUMNS];
  bool is_sealed;
  uint32_t id; /* of its schema, once that is stored */
};

#define IPM_COLUMN(row_type, field, type) \
  { #field, IPM_COLUMN_##type, offsetof(row_type, field) }
#define IPM_MODULE_TABLE(table_name, row_type, ...)                               \
  {                                                                               \
    .name = table_name, .row_bytes = sizeof(row_type), .columns = { __VA_ARGS__ } \
  }

/* Damage to such a table's rows is found. They change only under IPM_CHANGING, or by ipm_module_table_put. */
#define IPM_SEALED_TABLE(table_name, row_type, ...) \
  { .name = table_name, .row_bytes = sizeof(row_type), .columns = {__VA_ARGS__}, .is_sealed = true }

/* Copies the row into the store, where the module may go on updating it. NULL without memory. */
void *ipm_module_table_add(struct ipm_module_table *table, const void *row);

/* The same in two steps, of which only the first takes the lock. The second also replaces a row, or shows a hidden one.
 */
void *ipm_module_table_reserve(struct ipm_module_table *table);
void ipm_module_table_put(const struct ipm_module_table *table, void *stored, const void *row);
void ipm_module_table_hide(void *stored);
