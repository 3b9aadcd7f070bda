/* What each thread needs in order to record. A thread that ends leaves it, rows and all, to the next one. */
#pragma once

#include <limits.h>

#include "core/table.h"

enum ipm_doing {
  IPM_RUNNING_PROGRAM,
  IPM_IN_CALL, /* a call met now is MPI's own, or a callback's */
  IPM_BOOKING, /* a call met now is IPM's own, or a signal handler's */
};

enum { IPM_RECENT_BITS = 4 };

struct ipm_thread {
  struct ipm_activity now; /* the only part that a spool's reader looks at */
  _Atomic int doing;
  uint64_t on_main;         /* IPM_ON_MAIN or 0 */
  const ipm_number *region; /* its own, or the main thread's while it has none open */
  struct ipm_table table;
  uint64_t *bin, bin_ends; /* the timeline's current bin; other threads have one that no one reads */
  uint64_t unread_bin[IPM_PARTS];

  struct ipm_recent { /* the peers of its latest requests, to say what a Wait waits for */
    uintptr_t handle;
    int peer;
  } recent[1 << IPM_RECENT_BITS];

  ipm_number own_region;
  uint32_t depth, entries_too_deep;
  struct ipm_open_region {
    uint64_t label_hash;
    struct ipm_region *record; /* NULL if it was folded into the enclosing region */
  } open[IPM_MAX_NESTING];

  struct ipm_thread *next_idle;
  char path[PATH_MAX]; /* not on the stack, which in a signal handler may be tiny */
};

extern IPM_SHARED IPM_THREAD_LOCAL struct ipm_thread *ipm_this_thread;

/* The innermost region of the thread that initialised MPI. */
extern ipm_number ipm_main_region;

bool ipm_threads_start(void);

/* The calling thread's, made if need be; NULL without memory. */
struct ipm_thread *ipm_thread_self(void);

/* One that no thread is using. */
struct ipm_thread *ipm_thread_borrow(void);
void ipm_thread_give_back(struct ipm_thread *thread);

IPM_INLINE enum ipm_doing ipm_thread_doing(const struct ipm_thread *thread) {
  return atomic_load_explicit(&thread->doing, memory_order_relaxed);
}

/* The fences keep the compiler from moving work across the change, which a signal handler would see. */
IPM_INLINE void ipm_thread_does(struct ipm_thread *thread, enum ipm_doing doing) {
  atomic_signal_fence(memory_order_seq_cst);
  atomic_store_explicit(&thread->doing, doing, memory_order_relaxed);
  atomic_signal_fence(memory_order_seq_cst);
}
