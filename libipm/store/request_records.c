#include "store/request_records.h"

#include "base/memory.h"

enum { MOST_IN_STORE = 65536, BLOCK_RECORDS = 16384, MOST_BLOCKS = 1 << 14 };

static _Atomic size_t stored_count, private_count;
static struct ipm_row *_Atomic blocks[MOST_BLOCKS];
static atomic_bool memory_ran_out; /* spares every later call the attempt */

static struct ipm_row *add_block(size_t at) {
  IPM_LOCKED();
  if (!blocks[at]) blocks[at] = ipm_pages(BLOCK_RECORDS * sizeof(struct ipm_row));
  if (!blocks[at]) memory_ran_out = true;
  return blocks[at];
}

static struct ipm_row *new_private_record(void) {
  size_t number = private_count++, at = number / BLOCK_RECORDS;
  if (memory_ran_out || at >= MOST_BLOCKS) return NULL;
  struct ipm_row *block = blocks[at] ? blocks[at] : add_block(at);
  return block ? &block[number % BLOCK_RECORDS] : NULL;
}

struct ipm_row *ipm_table_new_request(struct ipm_table *table) {
  bool has_room = stored_count++ < MOST_IN_STORE && ipm_store_has_room_for(IPM_DETAIL);
  struct ipm_row *record = has_room ? ipm_table_take_reserved(table) : NULL;
  if (record) {
    ipm_store_publish(&record->head, IPM_REQUEST);
    return record;
  }
  stored_count = MOST_IN_STORE; /* the store may have filled up early */
  record = new_private_record();
  ipm_note_loss(record ? IPM_LOST_REQUESTS : IPM_LOST_CALLS);
  return record;
}

void ipm_request_records_count_private(struct ipm_table *table) {
  for (size_t number = 0; number < private_count && number / BLOCK_RECORDS < MOST_BLOCKS; number++) {
    struct ipm_row *block = blocks[number / BLOCK_RECORDS], *record = block ? &block[number % BLOCK_RECORDS] : NULL;
    if (!record || !atomic_exchange(&record->count, 0)) continue;
    ipm_table_add(table, record->site_word, record->call_word & ~IPM_RECEIVED, 0, ipm_get(&record->ticks));
  }
}
