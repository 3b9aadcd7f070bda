/* What each thread needs in order to record. A thread that ends leaves it, rows and all, to the next one. */
#pragma once

#include <limits.h>

#include "stacks/walk_cache.h"
#include "store/row_table.h"

enum { IPM_NESTED_CALLS = 16 };

/* It starts as a struct ipm_thread_record. */
struct ipm_thread {
  struct ipm_activity now;
  /* The region and IPM_ON_MAIN, as in a call_word. Its own, or the main thread's region while it has
   * none open. */
  const ipm_number *context;

  /* A return address less than `direct_bytes` past the base is a whole site. That is 0 unless the rank is recording by
   * the cycle counter, so one comparison tells a wrapper all three. Each thread has a copy, to spare a cache miss. */
  uintptr_t program_base;
  ipm_number direct_bytes;
  uint64_t *bin, bin_ends; /* the timeline's current bin; other threads have one that no one reads */
  struct ipm_table table;

  ipm_number own_context;
  ipm_number walk_seed; /* 0 while there is no direct entry, or no cache */
  struct ipm_walk_cache *walks;
  int hidden_error;      /* of the call under way, where it will return success all the same */
  uint32_t last_request; /* the low half of its handle, and its peer: to say what a Wait for it waits for */
  int last_requests_peer;

  uint64_t slow_ticks; /* our own time in the uncommon ways in and out */
  bool is_main;
  uint64_t unread_bin[IPM_MAX_PARTS];
  uint32_t depth, entries_too_deep;
  struct ipm_open_region {
    uint64_t label_hash;
    struct ipm_region *record; /* NULL if it was folded into the enclosing region */
  } open[IPM_MAX_NESTING];

  /* The calls that nested ones have interrupted. A ring, since a longjmp out of one leaves its entry behind. */
  uint32_t nesting;
  struct ipm_outer {
    uint64_t site_word, call_word, since, interrupted;
  } outer[IPM_NESTED_CALLS];

  struct ipm_thread *next, *next_idle;
  char path[PATH_MAX]; /* not on the stack, which in a signal handler may be tiny */
};
_Static_assert(offsetof(struct ipm_thread, table.tally) == offsetof(struct ipm_thread_record, tally),
               "stored spools have the tally there");

/* A thread that has none of its own has ipm_no_thread, which allows no direct entry. That spares each call a test. */
extern IPM_EXPORT struct ipm_thread ipm_no_thread;
extern IPM_EXPORT IPM_THREAD_LOCAL struct ipm_thread *ipm_this_thread_or_none;

IPM_INLINE struct ipm_thread *ipm_this_thread(void) {
  return ipm_this_thread_or_none == &ipm_no_thread ? NULL : ipm_this_thread_or_none;
}

/* The innermost region of the thread that initialised MPI. */
extern ipm_number ipm_main_context;

bool ipm_threads_start(void);

bool ipm_several_threads_have_recorded(void);

/* Both need the lock. */
void ipm_threads_allow_direct_entry(bool allowed);
bool ipm_any_thread_is_in_a_call(void);

/* Empties every thread's cache of walks. */
void ipm_threads_forget_walks(void);

void ipm_thread_make_main(struct ipm_thread *thread);

/* NULL before the start. */
const struct ipm_thread *ipm_main_thread(void);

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

/* The call_word of that call, were the thread to make it now. */
IPM_INLINE uint64_t ipm_thread_call_word(const struct ipm_thread *thread, uint32_t call) {
  return ipm_operand(thread->context) + ipm_call_word(call, 0, IPM_NO_PEER);
}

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
