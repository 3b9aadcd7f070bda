/* The uncommon ways into and out of a wrapper. */
#include "runtime/call.h"

#include "base/float_state.h"
#include "runtime/life_cycle.h"
#include "runtime/modules.h"
#include "runtime/ticks.h"
#include "store/timeline.h"

IPM_THREAD_LOCAL bool ipm_thread_is_starting_mpi;

static unsigned interrupt_outer(struct ipm_thread *thread) {
  const struct ipm_activity *now = &thread->now;
  thread->outer[thread->nesting % IPM_NESTED_CALLS] =
      (struct ipm_outer){ipm_get(&now->site_word), ipm_get(&now->call_word), ipm_get(&now->since), ipm_ticks()};
  return thread->nesting++;
}

/* The outer call goes on as if it had begun later, so that no time counts twice. */
static void resume_outer(const struct ipm_call *call) {
  struct ipm_activity *now = &call->thread->now;
  const struct ipm_outer *outer = &call->thread->outer[call->nesting % IPM_NESTED_CALLS];
  call->thread->nesting = call->nesting;
  uint64_t away = call->mode & IPM_MUTED ? 0 : ipm_growth(outer->interrupted, ipm_ticks());
  ipm_set(&now->site_word, outer->site_word);
  ipm_set(&now->call_word, outer->call_word);

  ipm_thread_does(call->thread, outer->since > IPM_IN_CALL ? outer->since + away : IPM_IN_CALL);
}

/* What the thread is doing, once any call that a longjmp has left is ended. */
static enum ipm_doing really_doing(struct ipm_thread *thread, const struct ipm_caller *caller) {
  bool is_in_call = thread && ipm_thread_doing(thread) != IPM_IN_PROGRAM;
  if ((is_in_call || ipm_thread_is_starting_mpi) && ipm_stack_holds_no_call(caller)) {
    ipm_thread_is_starting_mpi = false;
    if (is_in_call) ipm_thread_end_lost_call(thread);
  }
  return thread ? ipm_thread_doing(thread) : IPM_IN_PROGRAM;
}

/* The spool may be attached at any moment, so the call is counted at once, under the lock, and followed no further. */
static void count_before_start(struct ipm_thread *thread, enum ipm_call_id id, uint32_t site) {
  IPM_LOCKED();
  ipm_table_add(&thread->table, site, ipm_thread_call_word(thread, id), 0, 0);
}

static unsigned mode_of(enum ipm_state state, enum ipm_verdict verdict, enum ipm_doing doing) {
  unsigned mode = ipm_clock_counts_cycles ? 0 : IPM_NO_CYCLES;
  if (state == IPM_PAUSED || verdict == IPM_THE_BINDINGS) mode |= IPM_MUTED;
  if (doing == IPM_IN_CALL) mode |= IPM_NESTED;
  if (doing == IPM_IN_PROFILER) mode |= IPM_BORROWED;
  return mode;
}

/* A walk that ends in an interpreter gives no whole site. It is cached as if from another address, where the direct
 * way in does not find it. */
static uintptr_t as_from_script(uintptr_t address) { return ~address; }

static void remember_way_in(struct ipm_thread *thread, const struct ipm_caller *caller, bool is_from_script,
                            struct ipm_walk *walk, uint32_t site) {
  uintptr_t address = caller->address, stack = caller->stack, frame = caller->frame;
  ipm_thread_cache_walk(thread, is_from_script ? as_from_script(address) : address, stack, frame, walk);
  uint64_t seed = ipm_get(&thread->walk_seed);
  if (is_from_script && seed)
    ipm_walk_into_script((struct ipm_walk_place){thread->walks, ipm_walk_tag(seed, address, stack), frame}, walk, site);
}

__attribute__((noinline)) static bool enter_by_walking(struct ipm_call *call, enum ipm_call_id id, uintptr_t address,
                                                       uintptr_t stack, uintptr_t frame) {
  const struct ipm_caller caller = {address, stack, frame};
  enum ipm_state state = ipm_state();
  if (!ipm_is_active(state)) return false;
  uint64_t began = ipm_ticks();
  struct ipm_thread *thread = ipm_this_thread();
  enum ipm_doing doing = really_doing(thread, &caller);
  if (ipm_thread_is_starting_mpi || (doing == IPM_IN_PROFILER && !ipm_address_is_in_program(address))) return false;

  struct ipm_walk walk;
  struct ipm_indirect_call met = {id, address, ipm_trace_origin(&caller, &walk), NULL};
  if (doing == IPM_IN_CALL) met.outer = &ipm_call_table[ipm_call_in(ipm_get(&thread->now.call_word))];
  enum ipm_verdict verdict = ipm_modules_judge(&met);
  if (verdict == IPM_NOT_THE_PROGRAMS) return false;
  /* Open MPI's C++ library asks MPI_Initialized as it is loaded. */
  if (state == IPM_READY && (verdict == IPM_THE_BINDINGS || !ipm_program_has_started())) return false;

  thread = doing == IPM_IN_PROFILER ? ipm_thread_borrow() : ipm_thread_self();
  if (!thread) ipm_note_loss(IPM_LOST_CALLS);
  uint32_t site = met.origin.is_from_script ? ipm_site_in_script(met.origin.site) : met.origin.site;
  if (thread && state == IPM_READY) count_before_start(thread, id, site);
  if (!thread || state == IPM_READY) return false;

  ipm_call_begin(call, thread, id, site);
  if (doing == IPM_IN_CALL) call->nesting = interrupt_outer(thread);
  ipm_thread_does(thread, IPM_IN_PROFILER);
  call->mode = mode_of(state, verdict, doing);
  if (!call->mode && met.origin.site && address - thread->program_base >= ipm_get(&thread->direct_bytes))
    remember_way_in(thread, &caller, met.origin.is_from_script, &walk, site);
  thread->slow_ticks += ipm_growth(began, ipm_ticks());
  return true;
}

/* Now and then a script's call walks all the same, which may open the direct way to its line. */
enum { CALLS_PER_WALK = 61 };
static IPM_THREAD_LOCAL unsigned calls_from_script;

bool ipm_call_enter_slowly(struct ipm_call *call, enum ipm_call_id id, uintptr_t address, uintptr_t stack,
                           uintptr_t frame) {
  struct ipm_thread *thread = ipm_this_thread();
  bool may_be_known = ipm_interpreter && thread && ipm_own(&thread->now.since) == IPM_IN_PROGRAM;
  uint64_t seed = may_be_known ? ipm_get(&thread->walk_seed) : 0;
  uint32_t site =
      seed ? ipm_walk_cache_find(thread->walks, ipm_walk_tag(seed, as_from_script(address), stack), frame) : 0;
  if (!site || ++calls_from_script % CALLS_PER_WALK == 0) return enter_by_walking(call, id, address, stack, frame);
  ipm_call_begin(call, thread, id, ipm_site_in_script(site));
  ipm_thread_does(thread, IPM_IN_PROFILER);
  return true;
}

void ipm_call_count(enum ipm_call_id id, struct ipm_caller caller) {
  struct ipm_call call;
  if (ipm_call_enter(&call, id, caller)) ipm_call_finish_untimed(&call);
}

void ipm_call_leave_slowly(struct ipm_call *call) {
  struct ipm_thread *thread = call->thread;
  if (call->mode & (IPM_MUTED | IPM_UNTIMED))
    call->span = 0;
  else
    ipm_call_add_to_timeline(call, ipm_call_table[ipm_call_in(call->call_word)].part);
  if (!(call->mode & (IPM_MUTED | IPM_POSTED)))
    ipm_table_add(&thread->table, call->site_word, call->call_word, call->bytes, ipm_call_ticks(call));
  if (call->mode & IPM_NESTED)
    resume_outer(call);
  else
    ipm_thread_does(thread, IPM_IN_PROGRAM);
  if (call->mode & IPM_BORROWED) ipm_thread_give_back(thread);
}

void ipm_call_note_work_since_stop(const struct ipm_call *call) {
  call->thread->slow_ticks += ipm_growth(ipm_own(&call->thread->now.ended), ipm_ticks());
}

void ipm_call_finish_unusually(struct ipm_thread *thread, uint64_t site_word, uint64_t call_word, uint64_t bytes,
                               int64_t span) {
  const struct ipm_call call = {.thread = thread, .span = span};
  ipm_call_add_to_timeline(&call, ipm_call_table[ipm_call_in(call_word)].part);
  ipm_table_add_slowly(&thread->table, site_word, call_word, bytes, ipm_call_ticks(&call));
  ipm_thread_does(thread, IPM_IN_PROGRAM);
}

void ipm_call_unwind(struct ipm_call *call) {
  ipm_call_stop(call);
  if (ipm_call_has(ipm_call_in(call->call_word), IPM_TRAIT_COMPLETES_REQUESTS)) ipm_call_set_peer(call, IPM_NO_PEER);
  ipm_call_leave_slowly(call);
}

IPM_INLINE void move_to_bin(struct ipm_thread *thread, enum ipm_part part, uint64_t ticks, uint64_t to) {
  struct ipm_timeline *timeline = ipm_main_timeline;
  size_t bin = ipm_timeline_add(timeline, part, ticks, to);
  thread->bin = timeline->ticks[bin];
  thread->bin_ends = ipm_this_rank->began + (bin + 1) * timeline->bin_ticks;
}

__attribute__((noinline, cold)) static void widen_bins(struct ipm_thread *thread, enum ipm_part part, uint64_t ticks,
                                                       uint64_t to) {
  ipm_timeline_reach(ipm_main_timeline, to);
  move_to_bin(thread, part, ticks, to);
  IPM_KEEP_FLOAT_STATE();
  /* A spool's times are only as good as its last rate. */
  ipm_coded_real_set(&ipm_this_rank->ns_per_tick, ipm_clock_ns_per_tick());
}

void ipm_call_open_time_bin(struct ipm_thread *thread, enum ipm_part part, uint64_t ticks) {
  uint64_t to = ipm_growth(ipm_this_rank->began, ipm_own(&thread->now.ended));
  if (to < IPM_TIME_BINS * ipm_main_timeline->bin_ticks)
    move_to_bin(thread, part, ticks, to);
  else
    widen_bins(thread, part, ticks, to);
  ipm_tick_if_due(ipm_own(&thread->now.ended));
  ipm_call_note_work_since_stop(&(struct ipm_call){.thread = thread});
  if (thread->bin_ends > ipm_get(&ipm_next_tick)) thread->bin_ends = ipm_get(&ipm_next_tick);
}
