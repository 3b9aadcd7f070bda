/* One call on its way through a wrapper: enter, start, the real call, stop, finish. This is the hot path. */
#pragma once

#include "core/calls.h"
#include "core/clock.h"
#include "core/phase.h"
#include "core/sites.h"
#include "core/thread.h"

/* Ways in which a call differs from the common one. */
enum ipm_mode {
  IPM_MUTED = 1,    /* leaves no trace, though its effect on handles and requests is followed */
  IPM_UNTIMED = 2,  /* outside the wall time */
  IPM_POSTED = 4,   /* booked when its request completes */
  IPM_NESTED = 8,   /* the program's, from inside another call */
  IPM_BORROWED = 16 /* a signal handler's, which interrupted the booking of another */
};

struct ipm_call {
  struct ipm_thread *thread;
  uint64_t where, what, bytes, ticks;
  unsigned mode;
  struct {
    uint64_t where, what, since, members, interrupted;
  } outer; /* where nested */
};

/* Set by the trampolines: whether the latest MPI call came by its MPI_ name rather than its PMPI_ name. */
extern IPM_THREAD_LOCAL bool ipm_came_by_mpi_name;

IPM_SHARED bool ipm_call_enter_slowly(struct ipm_call *call, enum ipm_call_id id, uintptr_t address, uintptr_t stack,
                                      uintptr_t frame);
IPM_SHARED void ipm_call_leave_slowly(struct ipm_call *call);
IPM_SHARED void ipm_call_open_time_bin(struct ipm_thread *thread, enum ipm_part part, uint64_t ticks);

/* Ends a call that an exception is leaving, as a failed one. */
IPM_SHARED void ipm_call_unwind(struct ipm_call *call);

IPM_INLINE void ipm_call_begin(struct ipm_call *call, struct ipm_thread *thread, enum ipm_call_id id, uint32_t site) {
  call->thread = thread;
  call->where = site;
  call->what = ipm_what(id, ipm_get(thread->region), IPM_NO_PEER) | thread->on_main;
  call->bytes = 0;
}

/* False if the call is none of the profile's business. */
IPM_INLINE bool ipm_call_enter(struct ipm_call *call, enum ipm_call_id id, struct ipm_caller caller) {
  struct ipm_thread *thread = ipm_this_thread;
  uintptr_t offset = caller.address - ipm_recording_gate.program_base;
  if (IPM_UNLIKELY(offset >= ipm_get(&ipm_recording_gate.direct_bytes) || !thread ||
                   ipm_thread_doing(thread) != IPM_RUNNING_PROGRAM))
    return ipm_call_enter_slowly(call, id, caller.address, caller.stack, caller.frame);
  ipm_thread_does(thread, IPM_BOOKING);
  call->mode = 0;
  ipm_call_begin(call, thread, id, offset);
  return true;
}

IPM_INLINE void ipm_call_set_peer(struct ipm_call *call, int peer) { call->what = ipm_with_peer(call->what, peer); }

IPM_INLINE void ipm_call_set_scope(struct ipm_call *call, uint32_t scope) {
  call->where = ipm_site_in(call->where) | (uint64_t)scope << 32;
}

IPM_INLINE void ipm_call_start(struct ipm_call *call) {
  struct ipm_thread *thread = call->thread;
  ipm_set(&thread->now.where, call->where);
  ipm_set(&thread->now.what, call->what);
  ipm_set(&thread->now.since, ipm_ticks());
  ipm_thread_does(thread, IPM_IN_CALL);
}

IPM_INLINE void ipm_call_stop(struct ipm_call *call) {
  struct ipm_thread *thread = call->thread;
  ipm_thread_does(thread, IPM_BOOKING);
  uint64_t now = ipm_ticks();
  call->ticks = ipm_ticks_between(ipm_get(&thread->now.since), now);
  ipm_set(&thread->now.ended, now);
  ipm_set(&thread->now.since, 0);
}

IPM_INLINE void ipm_call_add_to_timeline(const struct ipm_call *call, enum ipm_kind kind) {
  struct ipm_thread *thread = call->thread;
  if (IPM_LIKELY(ipm_get(&thread->now.ended) < thread->bin_ends))
    thread->bin[ipm_part_of(kind)] += call->ticks;
  else
    ipm_call_open_time_bin(thread, ipm_part_of(kind), call->ticks);
}

/* Books the call and returns the thread to the program. */
IPM_INLINE void ipm_call_finish(struct ipm_call *call, enum ipm_call_id id) {
  struct ipm_thread *thread = call->thread;
  if (IPM_LIKELY(!(call->mode & ~IPM_POSTED))) {
    ipm_call_add_to_timeline(call, ipm_kind_of(id));
    if (!call->mode) ipm_table_add(&thread->table, call->where, call->what, call->bytes, call->ticks);
    ipm_thread_does(thread, IPM_RUNNING_PROGRAM);
  } else {
    ipm_call_leave_slowly(call);
  }
  call->thread = NULL;
}

/* Finishes a call that was never started, so that it counts with no time. */
static inline void ipm_call_finish_untimed(struct ipm_call *call) {
  call->mode |= IPM_UNTIMED;
  ipm_call_leave_slowly(call);
  call->thread = NULL;
}

static inline void ipm_call_abandon(struct ipm_call *call) {
  call->mode |= IPM_MUTED;
  ipm_call_finish_untimed(call);
}

/* Books a message of this call that its own row does not stand for. */
IPM_INLINE void ipm_call_add_message(const struct ipm_call *call, uint64_t direction, int peer, uint64_t bytes) {
  if (peer != IPM_NULL_PEER && !(call->mode & IPM_MUTED))
    ipm_table_add_message(&call->thread->table, direction, ipm_region_in(call->what), peer, bytes);
}
