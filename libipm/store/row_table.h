/* One thread's table: a hash index over its rows, which lie in the store. All threads draw on one budget of rows. */
#pragma once

#include "base/hash.h"
#include "store/store.h"

struct ipm_table {
  uint32_t *offsets; /* of rows in the store; 0 marks a free slot, and at least three in four are free */
  char *store;
  uint32_t mask, thread;
  struct ipm_tally tally;
  uint64_t multiplier; /* a constant, which takes one instruction less from here */
  size_t rows;
  struct ipm_row *reserved, *reserved_end; /* in the store, and not yet published */
  size_t batch;                            /* how many it last reserved */
};

/* How many rows may keep their detail. */
void ipm_table_set_budget(size_t rows);

/* Whether half of those are in use. */
bool ipm_table_is_half_full(void);

bool ipm_table_open(struct ipm_table *table, uint32_t thread);

/* Records any call. A new row gets as much detail as the budget leaves. */
IPM_EXPORT IPM_SLOW_PATH void ipm_table_add_slowly(struct ipm_table *table, uint64_t site_word, uint64_t call_word,
                                                   uint64_t bytes, uint64_t ticks);

/* For a row that sums its bytes. */
IPM_EXPORT IPM_SLOW_PATH void ipm_table_add_totals(struct ipm_table *table, uint64_t site_word, uint64_t call_word,
                                                   uint64_t bytes, uint64_t ticks);

/* Adds to a file's totals what no row of that call holds. */
void ipm_table_add_to_file(struct ipm_table *table, uint32_t call, uint32_t file, uint64_t bytes, uint64_t ticks);

/* A zeroed cell of the store that is yet to be published, or NULL. It seldom takes the lock. */
struct ipm_row *ipm_table_take_reserved(struct ipm_table *table);

/* Neighbouring sizes have neighbouring slots, so a site that sends thousands of them stays in the cache. Keys
 * that collide part at once, each by its own step. */
IPM_INLINE uint32_t ipm_table_home(const struct ipm_table *table, uint64_t site_word, uint64_t call_word,
                                   uint64_t bytes) {
  return (((site_word + call_word) * table->multiplier >> 40) + bytes) & table->mask;
}

IPM_INLINE uint32_t ipm_table_step(uint64_t site_word, uint64_t call_word, uint64_t bytes) {
  return ipm_hash_word(ipm_hash_word(site_word * IPM_GOLDEN, call_word), bytes) | 1;
}

IPM_INLINE struct ipm_row *ipm_table_row(const struct ipm_table *table, uint32_t offset) {
  return (struct ipm_row *)(table->store + offset);
}

/* A free slot leads to the store's header, which matches no key. */
IPM_INLINE struct ipm_row *ipm_table_first_choice(const struct ipm_table *table, uint64_t site_word, uint64_t call_word,
                                                  uint64_t bytes) {
  return ipm_table_row(table, table->offsets[ipm_table_home(table, site_word, call_word, bytes)]);
}

IPM_INLINE bool ipm_row_has_key(const struct ipm_row *row, uint64_t site_word, uint64_t call_word, uint64_t bytes) {
  return IPM_LIKELY(row->site_word == site_word) && IPM_LIKELY(row->call_word == call_word) &&
         IPM_LIKELY(ipm_own(&row->bytes) == bytes);
}

IPM_INLINE bool ipm_row_spans(const struct ipm_row *row, uint64_t ticks) {
  return IPM_LIKELY(ticks >= ipm_own(&row->least)) && IPM_LIKELY(ticks <= ipm_own(&row->most));
}

/* For ticks that the row spans. */
IPM_INLINE void ipm_row_count(struct ipm_table *table, struct ipm_row *row, uint64_t ticks) {
  ipm_add(&row->ticks, ticks);
  ipm_add(&row->count, 1);
  ipm_add(&table->tally.calls, 1);
}

IPM_INLINE void ipm_table_add(struct ipm_table *table, uint64_t site_word, uint64_t call_word, uint64_t bytes,
                              uint64_t ticks) {
  struct ipm_row *row = ipm_table_first_choice(table, site_word, call_word, bytes);
  if (ipm_row_has_key(row, site_word, call_word, bytes) && ipm_row_spans(row, ticks))
    ipm_row_count(table, row, ticks);
  else
    ipm_table_add_slowly(table, site_word, call_word, bytes, ticks);
}

/* Records a message, IPM_SENT or IPM_RECEIVED, that no call's row stands for. */
IPM_INLINE void ipm_table_add_message(struct ipm_table *table, uint64_t direction, uint32_t region, int peer,
                                      uint64_t bytes) {
  uint64_t call_word = ipm_call_word(0, region, peer) | direction | IPM_TOTALS_ONLY;
  struct ipm_row *row = ipm_table_first_choice(table, 0, call_word, 0);
  if (IPM_LIKELY(row->call_word == call_word)) {
    ipm_add(&row->bytes, bytes);
    ipm_add(&table->tally.summed_bytes, bytes);
    ipm_add(&row->count, 1);
    ipm_add(&table->tally.calls, 1);
  } else {
    ipm_table_add_totals(table, 0, call_word, bytes, 0);
  }
}
