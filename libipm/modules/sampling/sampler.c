#include "modules/sampling/sampler.h"

#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/memory.h"
#include "modules/sampling/script.h"
#include "modules/sampling/stack.h"
#include "runtime/regions.h"
#include "runtime/state.h"
#include "runtime/ticks.h"

/* The program's own handlers may come to run there too. Only what is used becomes resident. */
enum { STACK_BYTES = 256 << 10 };
enum { SECOND_NS = 1000000000 };

/* A short run needs every sample that it can get, and a long one has enough at a quarter of the cost. */
enum { SAMPLES_BEFORE_HALF_RATE = 500, SAMPLES_BEFORE_QUARTER_RATE = 750 };

struct workspace {
  char guard[IPM_LARGEST_PAGE], stack[STACK_BYTES];
  struct ipm_sample sample;
  struct ipm_stack_reader reader;
  struct ipm_sample_tree tree;
};

static struct sampler {
  _Alignas(IPM_CELL_BYTES) struct workspace *workspace;
  int timer;
  long first_period_ns;
  _Atomic uint64_t samples;
  bool is_armed, lacks_room;
  atomic_bool is_busy;
  ipm_number counted_ns; /* the thread's CPU time up to its last sample */
  ipm_number owed_ns;    /* what earlier threads in this place used after their last */
} samplers[IPM_CENSUS_PLACES];

static bool make_workspace(struct sampler *sampler, const struct ipm_os_thread *thread) {
  struct workspace *workspace = ipm_pages(sizeof *workspace);
  if (!workspace) return false;
  syscall(SYS_mprotect, workspace->guard, sizeof workspace->guard,
          PROT_NONE); /* not the wrapper, which forgets walks */
  workspace->tree.thread = ipm_census_number(thread);
  workspace->tree.room = workspace->tree.thread ? IPM_OTHER_TREE_NODES : IPM_MAIN_TREE_NODES;
  sampler->workspace = workspace;
  return true;
}

static long period_of(const struct sampler *sampler) {
  uint64_t samples = sampler->samples;
  return sampler->first_period_ns << ((samples >= SAMPLES_BEFORE_HALF_RATE) + (samples >= SAMPLES_BEFORE_QUARTER_RATE));
}

static bool set_timer(const struct sampler *sampler, long first, long period) {
  const struct itimerspec times = {{period / SECOND_NS, period % SECOND_NS}, {first / SECOND_NS, first % SECOND_NS}};
  return syscall(SYS_timer_settime, sampler->timer, 0, &times, NULL) == 0;
}

/* Bare system calls, since an old glibc keeps these in a library of their own. The first signal comes early, or a
 * thread that lives for less than a period would never have one. */
int ipm_sampler_arm(const struct ipm_os_thread *thread, int signal, int hertz) {
  const long first = 100000;
  struct sampler *sampler = &samplers[thread->place];
  if (sampler->is_armed) return 0;
  if (sampler->lacks_room) return ENOSPC;
  if (!sampler->workspace && !make_workspace(sampler, thread)) return ENOMEM;
  struct sigevent event = {.sigev_value.sival_ptr = sampler, .sigev_signo = signal, .sigev_notify = SIGEV_THREAD_ID};
  event._sigev_un._tid = thread->id;
  if (syscall(SYS_timer_create, ipm_cpu_clock_of(thread), &event, &sampler->timer) != 0) return errno;
  sampler->is_armed = true;
  ipm_set(&sampler->counted_ns, ipm_clock_ns(ipm_cpu_clock_of(thread)));
  sampler->first_period_ns = SECOND_NS / hertz;
  return set_timer(sampler, first, period_of(sampler)) ? 0 : errno;
}

void ipm_sampler_disarm(struct ipm_os_thread *thread) {
  struct sampler *sampler = &samplers[thread->place];
  if (sampler->is_armed) syscall(SYS_timer_delete, sampler->timer);
  sampler->is_armed = false;
}

static stack_t stack_of(struct workspace *workspace) {
  return (stack_t){.ss_sp = workspace->stack, .ss_size = STACK_BYTES};
}

static stack_t signal_stack(void) {
  stack_t stack = {0};
  syscall(SYS_sigaltstack, NULL, &stack);
  return stack;
}

void ipm_sampler_give_stack(void) {
  struct workspace *workspace = ipm_this_os_thread ? samplers[ipm_this_os_thread->place].workspace : NULL;
  if (!workspace || !(signal_stack().ss_flags & SS_DISABLE)) return;
  stack_t stack = stack_of(workspace);
  syscall(SYS_sigaltstack, &stack, NULL);
}

/* A sample may interrupt a handler of the program's there, so the kernel may put two frames on it. */
void ipm_sampler_check_stack(void) {
  enum { FRAME_BYTES_ENTRY = 51, USUAL_FRAME_BYTES = 3584, HANDLERS_BYTES = 4608 };
  size_t size = signal_stack().ss_size, frame = getauxval(FRAME_BYTES_ENTRY);
  struct sampler *sampler = &samplers[ipm_this_os_thread->place];
  sampler->lacks_room = size && size < 2 * (frame ? frame : USUAL_FRAME_BYTES) + HANDLERS_BYTES;
  if (sampler->lacks_room) ipm_sampler_disarm(ipm_this_os_thread);
}

/* The next thread in this place gets the same stack. */
void ipm_sampler_thread_ends(struct ipm_os_thread *thread) {
  struct sampler *sampler = &samplers[thread->place];
  if (sampler->is_armed)
    ipm_add(&sampler->owed_ns, ipm_growth(ipm_get(&sampler->counted_ns), ipm_clock_ns(CLOCK_THREAD_CPUTIME_ID)));
  ipm_sampler_disarm(thread);
  sampler->lacks_room = false;
  if (sampler->workspace && signal_stack().ss_sp == sampler->workspace->stack)
    syscall(SYS_sigaltstack, &(stack_t){.ss_flags = SS_DISABLE}, NULL);
}

bool ipm_sampler_sent(const siginfo_t *signal) {
  return signal->si_code == SI_TIMER && (uintptr_t)signal->si_value.sival_ptr - (uintptr_t)samplers < sizeof samplers;
}

static bool is_in_call(const struct ipm_thread *thread) { return thread && ipm_get(&thread->now.since) >= IPM_IN_CALL; }

/* What stands for the frames of MPI and of IPM, or 0. */
static uint64_t frame_of_call(const struct ipm_thread *thread) {
  if (is_in_call(thread)) return ipm_frame_word(IPM_FRAME_CALL, ipm_call_in(ipm_get(&thread->now.call_word)));
  return thread && ipm_thread_doing(thread) == IPM_IN_PROFILER ? ipm_frame_word(IPM_FRAME_PROFILER, 0) : 0;
}

/* A sample weighs what the thread has used since its last, so the sums are exact however late a signal comes. */
static uint64_t micros_since_last(struct sampler *sampler) {
  uint64_t now = ipm_clock_ns(CLOCK_THREAD_CPUTIME_ID);
  uint64_t ns = ipm_growth(ipm_get(&sampler->counted_ns), now) + ipm_get(&sampler->owed_ns);
  ipm_set(&sampler->counted_ns, now);
  ipm_set(&sampler->owed_ns, ns % 1000);
  return ns / 1000;
}

static void record(struct workspace *workspace, const ucontext_t *context, uint64_t micros) {
  const struct ipm_thread *thread = ipm_this_thread();
  struct ipm_sample *sample = &workspace->sample;
  bool is_aside = workspace->tree.thread && is_in_call(ipm_main_thread());
  sample->root = ipm_frame_word(is_aside ? IPM_FRAME_REGION_ASIDE : IPM_FRAME_REGION, ipm_current_region());
  sample->call = frame_of_call(thread);
  ipm_read_interrupted_stack(&workspace->reader, context, sample);
  ipm_sample_put_in_script(sample);
  ipm_sample_tree_add(&workspace->tree, sample, micros);
}

void ipm_sampler_take(const siginfo_t *signal, void *context) {
  IPM_KEEP_ERRNO();
  struct sampler *sampler = signal->si_value.sival_ptr;
  bool has_place = ipm_this_os_thread || sampler == samplers; /* a thread that has left its place may still get one */
  if (!has_place) return;
  sampler->is_busy = true;
  uint64_t micros = micros_since_last(sampler);
  if (ipm_state() == IPM_RECORDING) record(sampler->workspace, context, micros);
  long period = period_of(sampler);
  sampler->samples++;
  if (period_of(sampler) != period) set_timer(sampler, period_of(sampler), period_of(sampler));
  ipm_tick_if_due(ipm_ticks());
  sampler->is_busy = false;
  /* For a thread that began before sampling did. The kernel adopts this as the handler returns. */
  stack_t *stack = &((ucontext_t *)context)->uc_stack;
  if (!stack->ss_size) *stack = stack_of(sampler->workspace);
}

void ipm_samplers_settle(void) {
  enum { MOST_WAITS = 1000 };
  int waits = 0;
  for (size_t place = 0; place < IPM_CENSUS_PLACES; place++)
    while (samplers[place].is_busy && waits++ < MOST_WAITS)
      syscall(SYS_nanosleep, &(struct timespec){0, 1000000}, NULL);
}
