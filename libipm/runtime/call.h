/* One call on its way through a wrapper: enter, start, the real call, stop, finish. This is the hot path. */
#pragma once

#include "base/clock.h"
#include "runtime/state.h"
#include "runtime/threads.h"
#include "stacks/sites.h"
#include "store/call_table.h"

/* Ways in which a call differs from the common one. */
enum ipm_mode {
  IPM_MUTED = 1,      /* leaves no trace, though its effect on handles and requests is followed */
  IPM_UNTIMED = 2,    /* outside the wall time */
  IPM_POSTED = 4,     /* recorded when its request completes */
  IPM_NESTED = 8,     /* the program's, from inside another call */
  IPM_BORROWED = 16,  /* a signal handler's, which interrupted the recording of another */
  IPM_NO_CYCLES = 32, /* timed by the system clock */
};

/* It stays in registers only while its address goes to inline functions alone, so the slow paths take copies. */
struct ipm_call {
  struct ipm_thread *thread;
  uint64_t site_word, call_word, bytes, ticks;
  unsigned mode, nesting;
};

/* While it is set, this thread's calls are not the program's: MPI is starting. */
extern IPM_THREAD_LOCAL bool ipm_thread_is_starting_mpi;

IPM_EXPORT bool ipm_call_enter_slowly(struct ipm_call *call, enum ipm_call_id id, uintptr_t address, uintptr_t stack,
                                      uintptr_t frame);
IPM_EXPORT IPM_SLOW_PATH void ipm_call_leave_slowly(struct ipm_call *call);
IPM_EXPORT IPM_SLOW_PATH void ipm_call_open_time_bin(struct ipm_thread *thread, enum ipm_part part, uint64_t ticks);

/* Ends a call that an exception is leaving, as a failed one. Needs only its thread, mode and nesting. */
IPM_EXPORT void ipm_call_unwind(struct ipm_call *call);

/* Member by member: gcc copies a whole struct through memory, with wide loads that stall on the narrow stores. */
IPM_INLINE struct ipm_call *ipm_call_copy(struct ipm_call *to, const struct ipm_call *from) {
  to->thread = from->thread;
  to->site_word = from->site_word;
  to->call_word = from->call_word;
  to->bytes = from->bytes;
  to->ticks = from->ticks;
  to->mode = from->mode;
  to->nesting = from->nesting;
  return to;
}

#define IPM_COPY_OF(call) ipm_call_copy(&(struct ipm_call){0}, call)

IPM_INLINE void ipm_call_begin(struct ipm_call *call, struct ipm_thread *thread, enum ipm_call_id id, uint32_t site) {
  call->thread = thread;
  call->site_word = site;
  call->call_word = ipm_thread_call_word(thread, id);
  call->bytes = call->ticks = call->mode = call->nesting = 0;
}

/* The common way in: a call from the program itself, or by a path that the thread has walked before. A wrapper that
 * goes on from here alone needs no test of the mode, and calls nothing before the real function, so its arguments
 * stay in their registers. */
IPM_INLINE bool ipm_call_enter_directly(struct ipm_call *call, enum ipm_call_id id, uintptr_t address, uintptr_t stack,
                                        uintptr_t frame) {
  struct ipm_thread *thread = ipm_this_thread;
  if (IPM_UNLIKELY(!thread) || IPM_UNLIKELY(ipm_own(&thread->now.since) != IPM_IN_PROGRAM)) return false;
  uintptr_t site = address - thread->program_base;
  if (IPM_UNLIKELY(!ipm_is_above(&thread->direct_bytes, site))) {
    uint64_t seed = ipm_get(&thread->walk_seed);
    site = seed ? ipm_walk_cache_find(thread->walks, ipm_walk_tag(seed, address, stack), frame) : 0;
    if (!site) return false;
  }
  ipm_call_begin(call, thread, id, site);
  return true;
}

/* False if the call is none of the profile's business. */
IPM_INLINE bool ipm_call_enter(struct ipm_call *call, enum ipm_call_id id, struct ipm_caller caller) {
  if (!ipm_call_enter_directly(call, id, caller.address, caller.stack, caller.frame))
    return ipm_call_enter_slowly(call, id, caller.address, caller.stack, caller.frame);
  ipm_thread_does(call->thread, IPM_IN_PROFILER);
  return true;
}

IPM_INLINE void ipm_call_set_peer(struct ipm_call *call, int peer) {
  call->call_word = ipm_with_peer(call->call_word, peer);
}

IPM_INLINE void ipm_call_set_object(struct ipm_call *call, uint32_t object) {
  call->site_word = ipm_site_word(ipm_site_in(call->site_word), object);
}

IPM_INLINE uint64_t ipm_call_clock(const struct ipm_call *call) {
  return IPM_UNLIKELY(call->mode & IPM_NO_CYCLES) ? ipm_clock_ns(CLOCK_MONOTONIC) : ipm_cycles();
}

IPM_INLINE void ipm_call_start(struct ipm_call *call) {
  struct ipm_thread *thread = call->thread;
  ipm_thread_does(thread, ipm_call_clock(call));
  ipm_set(&thread->now.site_word, call->site_word);
  ipm_set(&thread->now.call_word, call->call_word);
}

IPM_INLINE void ipm_call_stop(struct ipm_call *call) {
  struct ipm_thread *thread = call->thread;
  uint64_t now = ipm_call_clock(call);
  atomic_signal_fence(memory_order_seq_cst); /* a nested call moves the start */
  call->ticks = ipm_growth(ipm_own(&thread->now.since), now);
  ipm_thread_does(thread, IPM_IN_PROFILER);
  ipm_set(&thread->now.ended, now);
  call->site_word = ipm_own(&thread->now.site_word); /* unchanged, but so no register or spill need carry them */
  call->call_word = ipm_own(&thread->now.call_word);
}

IPM_INLINE void ipm_call_add_to_timeline(const struct ipm_call *call, enum ipm_part part) {
  struct ipm_thread *thread = call->thread;
  if (IPM_LIKELY(ipm_own(&thread->now.ended) < thread->bin_ends))
    thread->bin[part] += call->ticks;
  else
    ipm_call_open_time_bin(thread, part, call->ticks);
}

/* Records the call and returns the thread to the program. */
IPM_INLINE void ipm_call_finish(struct ipm_call *call, enum ipm_call_id id) {
  struct ipm_thread *thread = call->thread;
  if (IPM_LIKELY(!(call->mode & ~IPM_POSTED))) {
    ipm_call_add_to_timeline(call, ipm_part_of(id));
    if (IPM_LIKELY(!call->mode))
      ipm_table_add(&thread->table, call->site_word, call->call_word, call->bytes, call->ticks);
    ipm_thread_does(thread, IPM_IN_PROGRAM);
  } else {
    ipm_call_leave_slowly(IPM_COPY_OF(call));
  }
}

/* Finishes a call that was never started, so that it counts with no time. */
static inline void ipm_call_finish_untimed(struct ipm_call *call) {
  call->mode |= IPM_UNTIMED;
  ipm_call_leave_slowly(call);
}

IPM_EXPORT void ipm_call_count(enum ipm_call_id id, struct ipm_caller caller);

static inline void ipm_call_abandon(struct ipm_call *call) {
  call->mode |= IPM_MUTED;
  ipm_call_finish_untimed(call);
}

/* Records a message of this call that its own row does not stand for. */
IPM_INLINE void ipm_call_add_message(const struct ipm_call *call, uint64_t direction, int peer, uint64_t bytes) {
  if (peer != IPM_NULL_PEER && !(call->mode & IPM_MUTED))
    ipm_table_add_message(&call->thread->table, direction, ipm_region_in(call->call_word), peer, bytes);
}
