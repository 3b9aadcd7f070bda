/* One thread's table: a hash index over its rows, which lie in the store. All threads draw on one budget of rows. */
#pragma once

#include "core/map.h"
#include "core/store.h"

struct ipm_table {
  uint32_t *cells; /* of rows; 0 marks a free slot, and at least three in four are free */
  uint32_t mask, rows, thread;
  int shift;
};

/* How many rows may keep their detail. */
void ipm_table_set_budget(size_t rows);

bool ipm_table_open(struct ipm_table *table, uint32_t thread);

/* Books a call whose key has no row yet, with as much detail as the budget leaves. */
IPM_SHARED void ipm_table_add_new(struct ipm_table *table, uint64_t where, uint64_t what, uint64_t bytes,
                                  uint64_t ticks);

/* Books a message, IPM_SENT or IPM_RECEIVED, that no call's row stands for. */
IPM_SHARED void ipm_table_add_message(struct ipm_table *table, uint64_t direction, uint32_t region, int peer,
                                      uint64_t bytes);

/* A record for a call that waits for its size, or NULL. It belongs to no table, and is used again and again. */
IPM_SHARED struct ipm_row *ipm_table_new_request(void);

IPM_INLINE uint32_t ipm_table_home(const struct ipm_table *table, uint64_t where, uint64_t what, uint64_t bytes) {
  return (where * 0xc2b2ae3d27d4eb4fULL + what * 0xd6e8feb86659fd93ULL + bytes * IPM_GOLDEN) >> table->shift;
}

IPM_INLINE void ipm_row_add(struct ipm_row *row, uint64_t ticks) {
  if (IPM_UNLIKELY(ticks < ipm_get(&row->least))) ipm_set(&row->least, ticks);
  if (IPM_UNLIKELY(ticks > ipm_get(&row->most))) ipm_set(&row->most, ticks);
  ipm_add(&row->ticks, ticks);
  ipm_add(&row->count, 1);
}

IPM_INLINE void ipm_table_add(struct ipm_table *table, uint64_t where, uint64_t what, uint64_t bytes, uint64_t ticks) {
  for (uint32_t at = ipm_table_home(table, where, what, bytes); IPM_LIKELY(table->cells[at]);
       at = (at + 1) & table->mask) {
    struct ipm_row *row = ipm_record_at(table->cells[at]);
    if (IPM_LIKELY(row->where == where && row->what == what && ipm_get(&row->bytes) == bytes)) {
      ipm_row_add(row, ticks);
      return;
    }
  }
  ipm_table_add_new(table, where, what, bytes, ticks);
}
