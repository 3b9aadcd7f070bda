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
  uint64_t site_word, call_word, bytes;
  int64_t span; /* in ticks. Two cores' clocks may differ by a few, so it can be negative */
  unsigned mode, nesting;
};

/* While it is set, this thread's calls are not the program's: MPI is starting. */
extern IPM_THREAD_LOCAL bool ipm_thread_is_starting_mpi;

IPM_EXPORT bool ipm_call_enter_slowly(struct ipm_call *call, enum ipm_call_id id, uintptr_t address, uintptr_t stack,
                                      uintptr_t frame);
IPM_EXPORT IPM_SLOW_PATH void ipm_call_leave_slowly(struct ipm_call *call);
IPM_EXPORT IPM_SLOW_PATH void ipm_call_finish_unusually(struct ipm_thread *thread, uint64_t site_word,
                                                        uint64_t call_word, uint64_t bytes, int64_t span);
IPM_EXPORT IPM_SLOW_PATH void ipm_call_open_time_bin(struct ipm_thread *thread, enum ipm_part part, uint64_t ticks);

/* For a wrapper that has had much to do, so that the estimate of our cost has that too. */
IPM_EXPORT IPM_SLOW_PATH void ipm_call_note_work_since_stop(const struct ipm_call *call);

/* Ends a call that an exception is leaving, as a failed one. Needs only its thread, mode and nesting. */
IPM_EXPORT void ipm_call_unwind(struct ipm_call *call);

/* Member by member: gcc copies a whole struct through memory, with wide loads that stall on the narrow stores. */
IPM_INLINE struct ipm_call *ipm_call_copy(struct ipm_call *to, const struct ipm_call *from) {
  to->thread = from->thread;
  to->site_word = from->site_word;
  to->call_word = from->call_word;
  to->bytes = from->bytes;
  to->span = from->span;
  to->mode = from->mode;
  to->nesting = from->nesting;
  return to;
}

#define IPM_COPY_OF(call) ipm_call_copy(&(struct ipm_call){0}, call)

IPM_INLINE void ipm_call_begin(struct ipm_call *call, struct ipm_thread *thread, enum ipm_call_id id, uint64_t site) {
  call->thread = thread;
  call->site_word = site;
  call->call_word = ipm_thread_call_word(thread, id);
  call->bytes = call->span = call->mode = call->nesting = 0;
}

/* The two common ways in, which give the call's site or 0. A wrapper that goes on from one of them needs no test of the
 * mode, and calls nothing before the real function, so its arguments stay in their registers. */
IPM_INLINE uint64_t ipm_site_in_program(const struct ipm_thread *thread, uintptr_t address) {
  uintptr_t site = address - thread->program_base;
  if (IPM_UNLIKELY(site >= ipm_operand(&thread->direct_bytes))) return 0;
  IPM_ASSUME(site > 0 && site <= UINT32_MAX);
  return IPM_LIKELY(ipm_equals(&thread->now.since, IPM_IN_PROGRAM)) ? site : 0;
}

IPM_INLINE uint32_t ipm_site_by_known_path(const struct ipm_thread *thread, uintptr_t address, uintptr_t stack,
                                           const uintptr_t *frame) {
  uint64_t seed = ipm_operand(&thread->walk_seed);
  if (IPM_UNLIKELY(!seed) || IPM_UNLIKELY(!ipm_equals(&thread->now.since, IPM_IN_PROGRAM))) return 0;
  return ipm_walk_cache_find(thread->walks, ipm_walk_tag(seed, address, stack), *frame);
}

IPM_INLINE bool ipm_call_enter_directly(struct ipm_call *call, enum ipm_call_id id, uintptr_t address, uintptr_t stack,
                                        const uintptr_t *frame) {
  struct ipm_thread *thread = ipm_this_thread_or_none;
  uint64_t site = ipm_site_in_program(thread, address);
  if (IPM_UNLIKELY(!site) && !(site = ipm_site_by_known_path(thread, address, stack, frame))) return false;
  ipm_call_begin(call, thread, id, site);
  return true;
}

/* False if the call is none of the profile's business. */
IPM_INLINE bool ipm_call_enter(struct ipm_call *call, enum ipm_call_id id, struct ipm_caller caller) {
  if (!ipm_call_enter_directly(call, id, caller.address, caller.stack, &caller.frame))
    return ipm_call_enter_slowly(call, id, caller.address, caller.stack, caller.frame);
  ipm_thread_does(call->thread, IPM_IN_PROFILER);
  return true;
}

IPM_INLINE void ipm_call_set_peer(struct ipm_call *call, int peer) {
  call->call_word = ipm_with_peer(call->call_word, peer);
}

/* The same for a call that has no peer yet. The compiler folds the difference into the constant of the call's id. */
IPM_INLINE void ipm_call_give_peer(struct ipm_call *call, int peer) {
  call->call_word += (uint64_t)(uint32_t)peer - (uint32_t)IPM_NO_PEER;
}

IPM_INLINE void ipm_call_set_object(struct ipm_call *call, uint32_t object) {
  call->site_word = ipm_site_word(ipm_site_in(call->site_word), object);
}

IPM_INLINE uint64_t ipm_call_ticks(const struct ipm_call *call) {
  return IPM_UNLIKELY(call->span < 0) ? 0 : call->span;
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

/* As it was at the start. So no register or spill need carry it past other work. */
IPM_INLINE void ipm_call_recall_key(struct ipm_call *call) {
  call->site_word = ipm_own(&call->thread->now.site_word);
  call->call_word = ipm_own(&call->thread->now.call_word);
}

IPM_INLINE void ipm_call_stop(struct ipm_call *call) {
  struct ipm_thread *thread = call->thread;
  uint64_t now = ipm_call_clock(call);
  atomic_signal_fence(memory_order_seq_cst); /* a nested call moves the start */
  ipm_set(&thread->now.ended, now);
  call->span = (int64_t)(now - ipm_own(&thread->now.since));
  ipm_thread_does(thread, IPM_IN_PROFILER);
  ipm_call_recall_key(call);
}

IPM_INLINE void ipm_call_add_to_timeline(const struct ipm_call *call, enum ipm_part part) {
  struct ipm_thread *thread = call->thread;
  if (IPM_LIKELY(ipm_own(&thread->now.ended) < thread->bin_ends))
    thread->bin[part] += ipm_call_ticks(call);
  else
    ipm_call_open_time_bin(thread, part, ipm_call_ticks(call));
}

/* The call's row, if adding the call is all that there is to do: it has the bin, the row, and no new least or most.
 * A negative span would be a new most. */
IPM_INLINE struct ipm_row *ipm_call_usual_row(const struct ipm_call *call) {
  struct ipm_thread *thread = call->thread;
  struct ipm_row *row = ipm_table_first_choice(&thread->table, call->site_word, call->call_word, call->bytes);
  IPM_ASSUME(row);
  return IPM_LIKELY(ipm_row_has_key(row, call->site_word, call->call_word, call->bytes)) &&
                 IPM_LIKELY(ipm_row_spans(row, call->span)) &&
                 IPM_LIKELY(ipm_own(&thread->now.ended) < thread->bin_ends)
             ? row
             : NULL;
}

/* Records the call and returns the thread to the program. */
IPM_INLINE void ipm_call_finish(struct ipm_call *call, enum ipm_call_id id) {
  struct ipm_thread *thread = call->thread;
  struct ipm_row *row;
  if (IPM_UNLIKELY(call->mode & ~IPM_POSTED)) {
    ipm_call_leave_slowly(IPM_COPY_OF(call));
  } else if (call->mode) {
    ipm_call_add_to_timeline(call, ipm_part_of(id));
    ipm_thread_does(thread, IPM_IN_PROGRAM);
  } else if (IPM_LIKELY(row = ipm_call_usual_row(call))) {
    thread->bin[ipm_part_of(id)] += call->span;
    ipm_row_count(&thread->table, row, call->span);
    ipm_thread_does(thread, IPM_IN_PROGRAM);
  } else {
    ipm_call_finish_unusually(thread, call->site_word, call->call_word, call->bytes, call->span);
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
