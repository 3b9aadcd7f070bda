/* The uncommon ways into and out of a wrapper; above all, telling the program's calls from MPI's own. */
#include "runtime/call.h"

#include "store/timeline.h"

IPM_THREAD_LOCAL uintptr_t ipm_last_pmpi_caller;
atomic_bool ipm_mpi_has_files;

enum verdict { NOT_THE_PROGRAMS, THE_PROGRAMS, THE_BINDINGS };

static bool is_mpi_call(enum ipm_call_id id) { return id < IPM_MPI_CALL_COUNT; }

/* Once it has files, MPI also works on them in a Wait, in its plug-ins, and when it frees its keys at the end. */
static bool may_be_work_on_files(enum ipm_call_id id, const struct ipm_thread *thread, enum ipm_owner owner) {
  const struct ipm_call_info *outer = &ipm_call_table[ipm_call_in(ipm_get(&thread->now.call_word))];
  if (ipm_is_io(outer->kind)) return true;
  return ipm_mpi_has_files &&
         ((outer->traits & IPM_COMPLETES) || owner == IPM_OWNER_MPI_PART || id == IPM_CALL_MPI_Type_free_keyval);
}

static enum verdict judge(enum ipm_call_id id, const struct ipm_caller *caller, const struct ipm_origin *origin,
                          const struct ipm_thread *inside, bool by_mpi_name) {
  /* The libraries that MPI's own I/O may come from are too many to list. */
  if (inside && !is_mpi_call(id)) return origin->reaches_program ? THE_PROGRAMS : NOT_THE_PROGRAMS;
  switch (origin->owner) {
    case IPM_OWNER_LIBMPI:
    case IPM_OWNER_MPI_PART:
      /* A callback that ends in `return MPI_x(...)` jumps there, so its call returns into MPI. Only the name gives
       * it away: MPI calls itself by PMPI_ names, except where it works on files. */
      return inside && by_mpi_name && !may_be_work_on_files(id, inside, origin->owner) ? THE_PROGRAMS
                                                                                       : NOT_THE_PROGRAMS;
    case IPM_OWNER_LAYER: /* outside a call, it is passing one of the program's on */
      return inside ? NOT_THE_PROGRAMS : THE_PROGRAMS;
    case IPM_OWNER_FORTRAN_BINDING:
      return (ipm_call_table[id].traits & IPM_BINDING_HELPER) &&
                     !ipm_address_is_in_binding_of(caller->address, ipm_call_table[id].name)
                 ? THE_BINDINGS
                 : THE_PROGRAMS;
    default:
      return THE_PROGRAMS;
  }
}

static unsigned mode_in(enum ipm_state state) {
  /* Open MPI's C++ library asks MPI_Initialized as it is loaded. */
  if (state == IPM_BEFORE_INIT) return ipm_program_has_started() ? IPM_UNTIMED : IPM_MUTED;
  return state == IPM_PAUSED ? IPM_MUTED : 0;
}

static unsigned interrupt_outer(struct ipm_thread *thread) {
  const struct ipm_activity *now = &thread->now;
  thread->outer[thread->nesting % IPM_NESTED_CALLS] = (struct ipm_outer){
      ipm_get(&now->site_word), ipm_get(&now->call_word), ipm_get(&now->since), ipm_get(&now->members), ipm_ticks()};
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
  ipm_set(&now->members, outer->members);
  ipm_thread_does(call->thread, outer->since > IPM_IN_CALL ? outer->since + away : IPM_IN_CALL);
}

bool ipm_call_enter_slowly(struct ipm_call *call, enum ipm_call_id id, uintptr_t address, uintptr_t stack,
                           uintptr_t frame) {
  const struct ipm_caller caller = {address, stack, frame};
  bool by_mpi_name = ipm_last_pmpi_caller != address;
  enum ipm_state state = ipm_state();
  if (IPM_UNLIKELY(state == IPM_UNUSED)) state = ipm_state_prepare();
  if (state >= IPM_FINISHED) return false;

  struct ipm_thread *thread = ipm_this_thread;
  if (thread && ipm_thread_doing(thread) != IPM_IN_PROGRAM && ipm_stack_holds_no_call(&caller))
    ipm_thread_end_lost_call(thread);
  enum ipm_doing doing = thread ? ipm_thread_doing(thread) : IPM_IN_PROGRAM;
  if (doing == IPM_IN_PROFILER && !ipm_address_is_in_program(address)) return false;
  struct ipm_walk walk;
  struct ipm_origin origin = ipm_trace_walk(&caller, &walk);
  enum verdict verdict = judge(id, &caller, &origin, doing == IPM_IN_CALL ? thread : NULL, by_mpi_name);
  if (verdict == NOT_THE_PROGRAMS) return false;

  if (IPM_UNLIKELY(!thread || doing == IPM_IN_PROFILER)) {
    thread = thread ? ipm_thread_borrow() : ipm_thread_self();
    if (!thread) return ipm_note_loss(IPM_LOST_CALLS), false;
  }
  ipm_call_begin(call, thread, id, origin.site);
  if (doing == IPM_IN_CALL) call->nesting = interrupt_outer(thread);
  ipm_thread_does(thread, IPM_IN_PROFILER);
  call->mode = mode_in(state) | (verdict == THE_BINDINGS ? IPM_MUTED : 0) | (doing == IPM_IN_CALL ? IPM_NESTED : 0) |
               (doing == IPM_IN_PROFILER ? IPM_BORROWED : 0) | (ipm_clock_counts_cycles ? 0 : IPM_NO_CYCLES);
  if (!call->mode && origin.site && address - thread->program_base >= ipm_get(&thread->direct_bytes))
    ipm_thread_cache_walk(thread, address, stack, frame, &walk);
  return true;
}

void ipm_call_leave_slowly(struct ipm_call *call) {
  struct ipm_thread *thread = call->thread;
  if (call->mode & (IPM_MUTED | IPM_UNTIMED))
    call->ticks = 0;
  else
    ipm_call_add_to_timeline(call, ipm_call_table[ipm_call_in(call->call_word)].kind);
  if (!(call->mode & (IPM_MUTED | IPM_POSTED)))
    ipm_table_add(&thread->table, call->site_word, call->call_word, call->bytes, call->ticks);
  if (call->mode & IPM_NESTED)
    resume_outer(call);
  else
    ipm_thread_does(thread, IPM_IN_PROGRAM);
  if (call->mode & IPM_BORROWED) ipm_thread_give_back(thread);
}

void ipm_call_unwind(struct ipm_call *call) {
  ipm_call_stop(call);
  if (ipm_call_table[ipm_call_in(call->call_word)].traits & IPM_COMPLETES) ipm_call_set_peer(call, IPM_NO_PEER);
  ipm_call_leave_slowly(call);
}

void ipm_call_open_time_bin(struct ipm_thread *thread, enum ipm_part part, uint64_t ticks) {
  struct ipm_rank *rank = ipm_this_rank;
  uint64_t to = ipm_growth(rank->began, ipm_get(&thread->now.ended)), width = rank->timeline.bin_ticks;
  size_t bin = ipm_timeline_add(&rank->timeline, part, ipm_growth(ticks, to), to);
  thread->bin = rank->timeline.ticks[bin];
  thread->bin_ends = rank->began + (bin + 1) * rank->timeline.bin_ticks;
  /* A spool's times are only as good as the last rate that it was given. */
  if (rank->timeline.bin_ticks != width) rank->ns_per_tick = ipm_clock_ns_per_tick();
}
