#include "store/store.h"

#include "base/memory.h"
#include "store/spool.h"

/* Room for all that the table's size does not bound: regions, files, threads, requests and exact totals. */
enum { EXTRA_BYTES = 64 << 20 };
enum { FALLBACK_BYTES = 1 << 20, FALLBACK_ROWS = 2048 };

struct ipm_store_header *ipm_store;
struct ipm_rank *ipm_this_rank;
size_t ipm_store_capacity;

size_t ipm_store_open(size_t table_rows) {
  static char fallback[FALLBACK_BYTES + IPM_SPOOL_STEP];
  ipm_store_capacity = (EXTRA_BYTES + table_rows * IPM_CELL_BYTES) / IPM_SPOOL_STEP * IPM_SPOOL_STEP;
  ipm_store = ipm_pages(ipm_store_capacity);
  if (!ipm_store) {
    ipm_store = (void *)(fallback + -(uintptr_t)fallback % IPM_SPOOL_STEP); /* whole pages, for a spool to replace */
    ipm_store_capacity = FALLBACK_BYTES;
    if (table_rows > FALLBACK_ROWS) table_rows = FALLBACK_ROWS;
  }
  *ipm_store = ipm_store_header_for(sizeof *ipm_store, 0);
  ipm_this_rank = ipm_store_add(IPM_RANK, 0, &(struct ipm_rank){0}, sizeof *ipm_this_rank);
  return table_rows;
}

bool ipm_store_has_room_for(enum ipm_worth worth) {
  static const uint8_t quarters_kept[] = {
      [IPM_DETAIL] = 4, [IPM_REGION_TOTALS] = 2, [IPM_RUN_TOTALS] = 1, [IPM_CALL_TOTALS] = 0};
  size_t reserve = (ipm_store_capacity < EXTRA_BYTES ? ipm_store_capacity : EXTRA_BYTES) / 4;
  return ipm_get(&ipm_store->used_bytes) + reserve / 4 * quarters_kept[worth] < ipm_store_capacity;
}

static void *append(size_t bytes, uint32_t id) {
  size_t cells = (bytes + IPM_CELL_BYTES - 1) / IPM_CELL_BYTES;
  size_t start = ipm_get(&ipm_store->used_bytes), end = start + cells * IPM_CELL_BYTES;
  if (cells > UINT16_MAX || end > ipm_store_capacity || !ipm_spool_make_room(end)) return NULL;
  struct ipm_head *head = (void *)((char *)ipm_store + start);
  head->cells = cells;
  head->id = id;
  atomic_store_explicit(&ipm_store->used_bytes, end, memory_order_release);
  return head;
}

void *ipm_store_append_cell(uint32_t id) { return append(IPM_CELL_BYTES, id); }

void *ipm_store_append(size_t bytes, uint32_t id) {
  if (ipm_store_has_room_for(IPM_DETAIL)) return append(bytes, id);
  ipm_note_loss(IPM_LOST_STORE);
  return NULL;
}

#define WORDS_BEFORE(type, field) ((offsetof(struct type, field) - sizeof(struct ipm_head)) / sizeof(uint64_t))

static uint8_t sealed_words_of(const struct ipm_head *head, enum ipm_record_type type) {
  switch (type) {
    case IPM_RANK:
      return WORDS_BEFORE(ipm_rank, ns_per_tick);
    case IPM_ROW:
      return ipm_sums_bytes(((const struct ipm_row *)head)->call_word) ? WORDS_BEFORE(ipm_row, bytes)
                                                                       : WORDS_BEFORE(ipm_row, count);
    case IPM_TIMELINE:
      return WORDS_BEFORE(ipm_timeline, ticks);
    case IPM_REGION:
      return WORDS_BEFORE(ipm_region, exits);
    case IPM_REQUEST: /* it goes from thread to thread */
      return IPM_NOT_EVEN_ID;
    case IPM_THREAD:
    case IPM_SAMPLES:
      return 0;
    default:
      return IPM_ALL_WORDS;
  }
}

void ipm_store_publish(struct ipm_head *head, enum ipm_record_type type) {
  ipm_record_publish(head, type, sealed_words_of(head, type));
}

static void *add_body(enum ipm_record_type type, uint32_t id, const void *body, size_t bytes) {
  IPM_LOCKED();
  struct ipm_head *head = ipm_store_append(sizeof *head + bytes, id);
  if (!head) return NULL;
  memcpy(head + 1, body, bytes);
  ipm_store_publish(head, type);
  return head;
}

void *ipm_store_add(enum ipm_record_type type, uint32_t id, const void *record, size_t bytes) {
  return add_body(type, id, (const struct ipm_head *)record + 1, bytes - sizeof(struct ipm_head));
}

const struct ipm_text *ipm_store_add_text(enum ipm_record_type type, uint32_t id, const char *text) {
  return add_body(type, id, text, strlen(text) + 1);
}

struct ipm_store_header *ipm_store_copy(void) {
  IPM_LOCKED();
  size_t bytes = ipm_get(&ipm_store->used_bytes);
  void *copy = ipm_pages(bytes);
  return copy ? memcpy(copy, ipm_store, bytes) : NULL;
}

void ipm_note_loss(enum ipm_loss loss) { ipm_coded_add(&ipm_this_rank->lost[loss], 1); }
