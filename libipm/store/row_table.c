#include "store/row_table.h"

#include <sys/mman.h>

#include "base/memory.h"
#include "store/call_table.h"

enum { FIRST_INDEX_BITS = 10, SLOTS_PER_ROW = 4 };

struct key {
  uint64_t site_word, call_word, bytes; /* `bytes` is 0 where the row sums them */
};

/* A key may get a row at a given fold while fewer rows than this are in use. The last fold is never refused. */
static size_t room_at_fold[IPM_WITHOUT_PEER];
static ipm_number budgeted_rows;

static uint32_t first_index[1 << FIRST_INDEX_BITS]; /* the first thread's, so that a rank can always start */

void ipm_table_set_budget(size_t rows) {
  room_at_fold[IPM_EXACT] = rows / 4 * 3;
  room_at_fold[IPM_WITHOUT_SITE] = rows / 16 * 13;
  room_at_fold[IPM_WITHOUT_SIZE] = rows / 16 * 15; /* leaves the last fold room in the index */
}

bool ipm_table_is_half_full(void) { return ipm_get(&budgeted_rows) >= room_at_fold[IPM_EXACT] / 2; }

static bool give_index(struct ipm_table *table, int bits) {
  bool is_first = table->thread == 1 && bits == FIRST_INDEX_BITS;
  uint32_t *offsets = is_first ? first_index : ipm_pages(sizeof *offsets << bits);
  if (!offsets) return false;
  table->offsets = offsets;
  table->mask = (1U << bits) - 1;
  return true;
}

bool ipm_table_open(struct ipm_table *table, uint32_t thread) {
  table->thread = thread;
  table->multiplier = IPM_GOLDEN;
  table->store = (char *)ipm_store;
  return give_index(table, FIRST_INDEX_BITS);
}

static struct key key_of(const struct ipm_row *row) {
  return (struct key){row->site_word, row->call_word, ipm_sums_bytes(row->call_word) ? 0 : ipm_get(&row->bytes)};
}

/* The key's slot, or the free one where it belongs. */
IPM_INLINE uint32_t *slot_of(const struct ipm_table *table, struct key key) {
  uint32_t at = ipm_table_home(table, key.site_word, key.call_word, key.bytes);
  for (; table->offsets[at]; at = (at + ipm_table_step(key.site_word, key.call_word, key.bytes)) & table->mask) {
    struct key found = key_of(ipm_table_row(table, table->offsets[at]));
    if (found.site_word == key.site_word && found.call_word == key.call_word && found.bytes == key.bytes) break;
  }
  return &table->offsets[at];
}

static void double_index(struct ipm_table *table) {
  struct ipm_table old = *table;
  if (!give_index(table, __builtin_popcount(old.mask) + 1)) return;
  for (size_t at = 0; at <= old.mask; at++)
    if (old.offsets[at]) *slot_of(table, key_of(ipm_table_row(table, old.offsets[at]))) = old.offsets[at];
  if (old.offsets != first_index) munmap(old.offsets, (old.mask + 1UL) * sizeof *old.offsets);
}

static bool is_detail(struct key key) {
  return ipm_fold_in(key.call_word) != IPM_WITHOUT_PEER && !(key.call_word & IPM_TOTALS_ONLY);
}

/* A handler that jumps away between these steps leaves at worst an empty row, which readers skip. */
static struct ipm_row *fill_reserved(struct ipm_table *table, struct key key) {
  struct ipm_row *row = table->reserved++;
  table->rows++;
  if (is_detail(key)) atomic_fetch_add_explicit(&budgeted_rows, 1, memory_order_relaxed);
  atomic_signal_fence(memory_order_seq_cst);
  row->site_word = key.site_word;
  row->call_word = key.call_word;
  ipm_set(&row->bytes, key.bytes);
  ipm_set(&row->least, UINT64_MAX);
  ipm_store_publish(&row->head, IPM_ROW);
  atomic_signal_fence(memory_order_seq_cst);
  *slot_of(table, key) = (char *)row - table->store;
  return row;
}

/* Needs the lock. Each batch is one row longer than the last, so few go to waste. */
static bool reserve_rows(struct ipm_table *table) {
  table->batch++;
  table->reserved = table->reserved_end = ipm_store_append_cell(table->thread);
  if (!table->reserved) return false;
  for (table->reserved_end++; table->reserved_end < table->reserved + table->batch; table->reserved_end++)
    if (!ipm_store_append_cell(table->thread)) break;
  return true;
}

/* Taking the lock costs two system calls, so rows are reserved in batches. */
static struct ipm_row *new_row(struct ipm_table *table, struct key key) {
  bool is_crowded = table->rows > table->mask / SLOTS_PER_ROW;
  if (!is_crowded && table->reserved != table->reserved_end) return fill_reserved(table, key);
  IPM_LOCKED();
  if (is_crowded) double_index(table);
  /* An index that cannot grow keeps half of its slots for the rows that hold totals. */
  if (table->rows >= (is_detail(key) ? table->mask / 2 : table->mask)) return NULL;
  return table->reserved != table->reserved_end || reserve_rows(table) ? fill_reserved(table, key) : NULL;
}

IPM_INLINE void add_to_row(struct ipm_table *table, struct ipm_row *row, uint64_t ticks) {
  if (ticks < ipm_own(&row->least)) ipm_set(&row->least, ticks);
  if (ticks > ipm_own(&row->most)) ipm_set(&row->most, ticks);
  ipm_row_count(table, row, ticks);
}

IPM_INLINE void add_to_sum(struct ipm_table *table, struct ipm_row *row, uint64_t bytes, uint64_t ticks) {
  ipm_add(&row->bytes, bytes);
  ipm_add(&table->tally.summed_bytes, bytes);
  add_to_row(table, row, ticks);
}

/* Adds to the key's row. One that is new must be allowed, and worth the room. */
IPM_INLINE bool add(struct ipm_table *table, struct key key, bool may_be_new, enum ipm_worth worth, uint64_t bytes,
                    uint64_t ticks) {
  uint32_t offset = *slot_of(table, key);
  if (!offset && !(may_be_new && ipm_store_has_room_for(worth))) return false;
  struct ipm_row *row = offset ? ipm_table_row(table, offset) : new_row(table, key);
  if (!row) return false;
  if (ipm_sums_bytes(key.call_word))
    add_to_sum(table, row, bytes, ticks);
  else
    add_to_row(table, row, ticks);
  return true;
}

/* In a store that is nearly full, a new key gives up its region too. */
void ipm_table_add_totals(struct ipm_table *table, uint64_t site_word, uint64_t call_word, uint64_t bytes,
                          uint64_t ticks) {
  struct key key = {site_word, call_word, 0};
  if (add(table, key, true, IPM_REGION_TOTALS, bytes, ticks)) return;
  key.call_word -= ipm_call_word(0, ipm_region_in(call_word), 0);
  enum ipm_worth worth = call_word & IPM_TOTALS_ONLY ? IPM_RUN_TOTALS : IPM_CALL_TOTALS;
  ipm_note_loss(add(table, key, true, worth, bytes, ticks) ? IPM_LOST_STORE : IPM_LOST_CALLS);
}

void ipm_table_add_to_file(struct ipm_table *table, uint32_t call, uint32_t file, uint64_t bytes, uint64_t ticks) {
  ipm_table_add_totals(table, ipm_site_word(0, file), ipm_call_word(call, 0, IPM_NO_PEER) | IPM_TOTALS_ONLY, bytes,
                       ticks);
}

static bool add_at_fold(struct ipm_table *table, enum ipm_fold fold, struct key key, uint64_t ticks) {
  uint64_t bytes = key.bytes;
  if (fold >= IPM_WITHOUT_SITE) key.site_word -= ipm_site_in(key.site_word);
  if (fold >= IPM_WITHOUT_SIZE) {
    key.site_word += ipm_size_class(bytes);
    key.bytes = 0;
  }
  key.call_word |= (uint64_t)fold << IPM_FOLD_SHIFT;
  return add(table, key, ipm_get(&budgeted_rows) < room_at_fold[fold], IPM_DETAIL, bytes, ticks);
}

__attribute__((noinline)) static void add_new_key(struct ipm_table *table, uint64_t site_word, uint64_t call_word,
                                                  uint64_t bytes, uint64_t ticks) {
  for (enum ipm_fold fold = IPM_EXACT; fold < IPM_WITHOUT_PEER; fold++)
    if (add_at_fold(table, fold, (struct key){site_word, call_word, bytes}, ticks)) return;

  /* Traffic and the files' totals need the peer and the file, so they now get rows of their own. */
  uint64_t direction = call_word & (IPM_SENT | IPM_RECEIVED);
  uint32_t call = ipm_call_in(call_word), file = ipm_call_table[call].file_access ? ipm_object_in(site_word) : 0;
  if (direction) ipm_table_add_message(table, direction, ipm_region_in(call_word), ipm_peer_in(call_word), bytes);
  if (file) ipm_table_add_to_file(table, call, file, bytes, ticks);
  uint64_t bare = ipm_with_peer(call_word - direction, IPM_NO_PEER) | (uint64_t)IPM_WITHOUT_PEER << IPM_FOLD_SHIFT;
  ipm_table_add_totals(table, 0, bare, bytes, ticks);
}

void ipm_table_add_slowly(struct ipm_table *table, uint64_t site_word, uint64_t call_word, uint64_t bytes,
                          uint64_t ticks) {
  uint32_t offset = *slot_of(table, (struct key){site_word, call_word, bytes});
  if (offset)
    add_to_row(table, ipm_table_row(table, offset), ticks);
  else
    add_new_key(table, site_word, call_word, bytes, ticks);
}

struct ipm_row *ipm_table_take_reserved(struct ipm_table *table) {
  if (table->reserved != table->reserved_end) return table->reserved++;
  IPM_LOCKED();
  return reserve_rows(table) ? table->reserved++ : NULL;
}
