/* The rank's store: one mapping that holds all records and never moves. A signal handler may add to it. */
#pragma once

#include <signal.h>

#include "base/base.h"
#include "store/records.h"

extern IPM_EXPORT struct ipm_rank *ipm_this_rank;

/* The one lock, for cold paths. Signals wait while it is held, so that a handler can neither find it taken by
 * its own thread nor jump away with it. Its holder calls neither malloc, the loader, nor a wrapped function. */
struct ipm_lock {
  sigset_t mask;
  int saved_errno;
};
struct ipm_lock ipm_lock(void);
void ipm_unlock(const struct ipm_lock *lock);

/* Holds the lock, and keeps errno, to the end of the block. */
#define IPM_LOCKED() __attribute__((cleanup(ipm_unlock), unused)) const struct ipm_lock held_lock = ipm_lock()

/* Zeroed pages that cost memory only once touched, or NULL. */
void *ipm_pages(size_t bytes);

/* Returns the rows that the table may have: fewer than asked where memory is short. It cannot fail, since the other
 * ranks would wait for ever for one that gave up. */
size_t ipm_store_open(size_t table_rows);
size_t ipm_store_capacity(void);

/* A zeroed record that readers skip until it is published, or NULL. Needs the lock. */
void *ipm_store_append(size_t bytes, uint32_t id);

/* A reader may see only the store's start, so a row must come after the records that it names. A cell that was
 * appended before the latest of those can therefore never become a row. */
extern ipm_number ipm_store_row_floor;

static inline void ipm_store_raise_row_floor(void) {
  ipm_set(&ipm_store_row_floor, ipm_get(&ipm_this_rank->used_bytes));
}

static inline bool ipm_store_may_hold_row(const void *cell) {
  return (uintptr_t)cell - (uintptr_t)ipm_this_rank >= ipm_get(&ipm_store_row_floor);
}

/* Until it stays put, the store may yet move into a spool, which would lose a row that was made without the lock. */
void ipm_store_set_stays_put(bool stays);
bool ipm_store_stays_put(void); /* needs the lock */

/* Needs the lock, except for a row. */
static inline void ipm_store_publish(struct ipm_head *head, enum ipm_record_type type) {
  if (type == IPM_REGION || type == IPM_FILE || type == IPM_STACK) ipm_store_raise_row_floor();
  atomic_store_explicit(&head->type, type, memory_order_release);
}

/* Appends and publishes a struct ipm_text. Needs the lock. */
bool ipm_store_text(enum ipm_record_type type, uint32_t id, const char *text);

/* A forked child must not write to its parent's spool, nor keep it looking alive. */
void ipm_store_abandon(void);

/* A forked child has only the thread that forked, which never holds the lock. */
void ipm_store_reset_lock(void);

IPM_INLINE void *ipm_record_at(uint32_t cell) { return (char *)ipm_this_rank + (size_t)cell * IPM_CELL_BYTES; }

static inline uint32_t ipm_cell_of(const void *record) {
  return ((const char *)record - (const char *)ipm_this_rank) / IPM_CELL_BYTES;
}

static inline void ipm_note_loss(enum ipm_loss loss) {
  atomic_fetch_add_explicit(&ipm_this_rank->lost[loss], 1, memory_order_relaxed);
}
