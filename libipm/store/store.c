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

void *ipm_store_append(size_t bytes, uint32_t id) {
  size_t cells = (bytes + IPM_CELL_BYTES - 1) / IPM_CELL_BYTES;
  size_t start = ipm_get(&ipm_store->used_bytes), end = start + cells * IPM_CELL_BYTES;
  if (cells > UINT16_MAX || end > ipm_store_capacity || !ipm_spool_make_room(end)) return NULL;
  struct ipm_head *head = (void *)((char *)ipm_store + start);
  head->cells = cells;
  head->id = id;
  atomic_store_explicit(&ipm_store->used_bytes, end, memory_order_release);
  return head;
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

void ipm_note_loss(enum ipm_loss loss) {
  atomic_fetch_add_explicit(&ipm_this_rank->lost[loss], 1, memory_order_relaxed);
}
