/* What each thread needs in order to record. A thread that ends leaves it, rows and all, to the next one. */
#pragma once

#include <limits.h>

#include "stacks/walk_cache.h"
#include "store/row_table.h"

/* Kept in `now.since`, where any greater value is the start of a timed call. */
enum ipm_doing {
  IPM_IN_PROGRAM,
  IPM_IN_PROFILER, /* a call met now is IPM's own, or a signal handler's */
  IPM_IN_CALL,     /* a call met now is MPI's own, or a callback's */
};

enum { IPM_NESTED_CALLS = 16 };

struct ipm_thread {
  struct ipm_activity now;  /* the only part that a spool's reader looks at */
  const ipm_number *region; /* its own, or the main thread's while it has none open; as the top half of `what` */

  /* The gate: one comparison tells a wrapper that it is recording, by the cycle counter, and that its caller's
   * address is the whole site. Otherwise `direct_bytes` is 0. Each thread has a copy, to spare a cache miss. */
  uintptr_t program_base;
  ipm_number direct_bytes;
  uint64_t *bin, bin_ends; /* the timeline's current bin; other threads have one that no one reads */
  struct ipm_table table;

  ipm_number own_region;
  ipm_number walk_seed; /* 0 while the gate is shut, or there is no memo */
  struct ipm_walk_cache *walks;
  uint64_t last_request; /* the low half of its handle, above its peer: to say what a Wait for it waits for */

  uint64_t on_main; /* IPM_ON_MAIN or 0 */
  uint64_t unread_bin[IPM_PARTS];
  uint32_t depth, entries_too_deep;
  struct ipm_open_region {
    uint64_t label_hash;
    struct ipm_region *record; /* NULL if it was folded into the enclosing region */
  } open[IPM_MAX_NESTING];

  /* The calls that nested ones have interrupted. A ring, since a longjmp out of one leaves its entry behind. */
  uint32_t nesting;
  struct ipm_outer {
    uint64_t site_word, call_word, since, members, interrupted;
  } outer[IPM_NESTED_CALLS];

  struct ipm_thread *next, *next_idle;
  char path[PATH_MAX]; /* not on the stack, which in a signal handler may be tiny */
};

extern IPM_EXPORT IPM_THREAD_LOCAL struct ipm_thread *ipm_this_thread;

/* The innermost region of the thread that initialised MPI. */
extern ipm_number ipm_main_region;

bool ipm_threads_start(void);

/* Both need the lock. */
void ipm_threads_set_gates(bool open);
void ipm_threads_forget_walks(void);

/* So that the thread's next such call needs no walk. */
void ipm_thread_cache_walk(struct ipm_thread *thread, uintptr_t address, uintptr_t stack, uintptr_t frame,
                           const struct ipm_walk *walk);

/* The calling thread's, made if need be; NULL without memory. */
struct ipm_thread *ipm_thread_self(void);

/* One that no thread is using. */
struct ipm_thread *ipm_thread_borrow(void);
void ipm_thread_give_back(struct ipm_thread *thread);

/* Ends a call that a longjmp or a cancellation has left. It counts as failed, and with no time: its end is unknown. */
void ipm_thread_end_lost_call(struct ipm_thread *thread);

IPM_INLINE enum ipm_doing ipm_thread_doing(const struct ipm_thread *thread) {
  uint64_t since = ipm_own(&thread->now.since);
  return since < IPM_IN_CALL ? since : IPM_IN_CALL;
}

/* The fences keep the compiler from moving work across the change, which a signal handler would see. */
IPM_INLINE void ipm_thread_does(struct ipm_thread *thread, uint64_t doing) {
  atomic_signal_fence(memory_order_seq_cst);
  ipm_set(&thread->now.since, doing);
  atomic_signal_fence(memory_order_seq_cst);
}
