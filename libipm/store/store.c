#include "store/store.h"

#include <pthread.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "store/spool.h"

/* Room for all that the table's size does not bound: regions, files, threads, requests and exact totals. */
enum { SPARE_BYTES = 64 << 20 };
enum { RESERVE_BYTES = 1 << 20, RESERVE_ROWS = 2048 };

struct ipm_rank *ipm_this_rank;
ipm_number ipm_store_row_floor;
static size_t capacity;
static bool stays_put;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

struct ipm_lock ipm_lock(void) {
  struct ipm_lock lock = {.saved_errno = errno};
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &lock.mask);
  pthread_mutex_lock(&mutex);
  return lock;
}

void ipm_unlock(const struct ipm_lock *lock) {
  pthread_mutex_unlock(&mutex);
  pthread_sigmask(SIG_SETMASK, &lock->mask, NULL);
  errno = lock->saved_errno;
}

void ipm_store_reset_lock(void) { pthread_mutex_init(&mutex, NULL); }

void *ipm_pages(size_t bytes) {
  void *pages = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (pages == MAP_FAILED) return NULL;
  madvise(pages, bytes, MADV_NOHUGEPAGE); /* or the first touch may cost 2 MB */
  return pages;
}

size_t ipm_store_open(size_t table_rows) {
  static char reserve[RESERVE_BYTES + IPM_SPOOL_STEP];
  capacity = (SPARE_BYTES + table_rows * IPM_CELL_BYTES) / IPM_SPOOL_STEP * IPM_SPOOL_STEP;
  struct ipm_rank *rank = ipm_pages(capacity);
  if (!rank) {
    rank = (void *)(reserve + -(uintptr_t)reserve % IPM_SPOOL_STEP); /* whole pages, for a spool to replace */
    capacity = RESERVE_BYTES;
    if (table_rows > RESERVE_ROWS) table_rows = RESERVE_ROWS;
  }
  memcpy(rank->magic, IPM_SPOOL_MAGIC, sizeof rank->magic);
  rank->format = IPM_SPOOL_FORMAT;
  ipm_set(&rank->used_bytes, sizeof *rank);
  ipm_this_rank = rank;
  return table_rows;
}

size_t ipm_store_capacity(void) { return capacity; }

void ipm_store_set_stays_put(bool stays) {
  IPM_LOCKED();
  stays_put = stays;
  ipm_store_raise_row_floor();
}

bool ipm_store_stays_put(void) { return stays_put; }

void *ipm_store_append(size_t bytes, uint32_t id) {
  size_t cells = (bytes + IPM_CELL_BYTES - 1) / IPM_CELL_BYTES;
  size_t start = ipm_get(&ipm_this_rank->used_bytes), end = start + cells * IPM_CELL_BYTES;
  if (cells > UINT16_MAX || end > capacity || !ipm_spool_make_room(end)) return NULL;
  struct ipm_head *head = ipm_record_at(start / IPM_CELL_BYTES);
  head->cells = cells;
  head->id = id;
  atomic_store_explicit(&ipm_this_rank->used_bytes, end, memory_order_release);
  return head;
}

bool ipm_store_text(enum ipm_record_type type, uint32_t id, const char *text) {
  size_t bytes = strlen(text) + 1;
  struct ipm_text *record = ipm_store_append(sizeof *record + bytes, id);
  if (!record) return false;
  memcpy(record->text, text, bytes);
  ipm_store_publish(&record->head, type);
  return true;
}

void ipm_store_abandon(void) {
  if (!ipm_spool_is_mapped()) return;
  /* A call that was under way at the fork still ends in the child, so the records stay, as a private copy. */
  size_t used = ipm_get(&ipm_this_rank->used_bytes);
  void *copy = ipm_pages(capacity);
  if (!copy) return;
  memcpy(copy, ipm_this_rank, used);
  syscall(SYS_mremap, copy, capacity, capacity, MREMAP_MAYMOVE | MREMAP_FIXED, ipm_this_rank); /* see spool.c */
  ipm_spool_forget();
}
