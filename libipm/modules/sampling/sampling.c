#include "modules/sampling/sampling.h"

#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/settings.h"
#include "loader/next.h"
#include "modules/sampling/kernel.h"
#include "modules/sampling/sampler.h"
#include "runtime/modules.h"
#include "store/module_tables.h"
#include "store/store.h"

struct status {
  struct ipm_head head;
  uint64_t hertz;
  char trouble[176]; /* why some or all of the run has no samples */
};
static struct ipm_module_table statuses = IPM_SEALED_TABLE(
    "sampling", struct status, IPM_COLUMN(struct status, hertz, COUNT), IPM_COLUMN(struct status, trouble, TEXT));

static struct status *status;
static _Atomic int borrowed;
static pid_t borrower;
static struct sigaction programs_action;
static sigset_t awaited; /* the program reads these from a descriptor */

int ipm_sampling_signal(void) { return borrowed; }
bool ipm_sampling_has(int signal) { return signal && signal == borrowed && syscall(SYS_getpid) == borrower; }
const struct sigaction *ipm_sampling_programs_action(void) { return &programs_action; }

static struct ipm_next next_sigaction __attribute__((section("ipm_next"), used)) = {NULL, "sigaction"};

int ipm_real_sigaction(int signal, const struct sigaction *action, struct sigaction *old) {
  return ((__typeof__(ipm_real_sigaction) *)ipm_next_function(&next_sigaction))(signal, action, old);
}

static void note_trouble(const char *trouble) {
  IPM_CHANGING(&status->head);
  if (!status->trouble[0]) ipm_copy_text(status->trouble, sizeof status->trouble, trouble);
}

/* One that someone else has sent does what it would have done. */
static void on_signal(int signal, siginfo_t *info, void *context) {
  if (ipm_sampler_sent(info)) {
    ipm_sampler_take(info, context);
  } else if (signal != SIGURG) {
    ipm_real_sigaction(signal, &programs_action, NULL);
    raise(signal);
  }
}

static void arm(struct ipm_os_thread *thread) {
  int error = ipm_sampler_arm(thread, borrowed, (int)status->hertz);
  if (error == ENOMEM) note_trouble("memory ran out");
  if (error == EAGAIN) note_trouble("the limit on pending signals (ulimit -i) allows no more timers");
  if (error == ENOSPC) note_trouble("the program gave a thread a signal stack (sigaltstack) too small for a sample");
  if (error == EPERM || error == ENOSYS || (error && thread == ipm_this_os_thread))
    note_trouble("the system forbids timers on a thread's CPU time");
}

static bool take(int signal) {
  struct sigaction ours = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_RESTART | SA_ONSTACK};
  memset(&ours.sa_mask, 0xff, sizeof ours.sa_mask); /* also glibc's own, so that no cancellation cuts a sample short */
  return !sigismember(&awaited, signal) && ipm_real_sigaction(signal, NULL, &programs_action) == 0 &&
         programs_action.sa_handler == SIG_DFL && ipm_real_sigaction(signal, &ours, NULL) == 0;
}

/* SIGURG comes first: hardly any program uses it, and by default it is ignored, so one that strays does no harm. */
static void borrow(void) {
  const int choices[] = {SIGURG, SIGRTMAX - 5, SIGRTMAX - 11};
  for (size_t at = 0; at < IPM_LENGTH(choices) && !borrowed; at++)
    if (take(choices[at])) borrowed = choices[at];
  if (borrowed)
    ipm_census_visit_living(arm);
  else
    note_trouble("the program uses every signal that sampling could");
}

/* Ignoring a signal for a moment drops those that are pending, in all threads. */
void ipm_sampling_give_back(void) {
  if (!borrowed) return;
  ipm_census_visit_living(ipm_sampler_disarm);
  ipm_real_sigaction(borrowed, &(struct sigaction){.sa_handler = SIG_IGN}, NULL);
  ipm_real_sigaction(borrowed, &programs_action, NULL);
  borrowed = 0;
}

void ipm_sampling_borrow(const sigset_t *wanted) {
  if (wanted) sigorset(&awaited, &awaited, wanted);
  if (borrower == getpid()) borrow();
}

void ipm_sampling_note_stack(void) {
  if (!ipm_this_os_thread || ipm_this_os_thread->process != getpid()) return;
  ipm_sampler_check_stack();
  if (ipm_sampling_has(borrowed)) arm(ipm_this_os_thread);
}

static void start(void) {
  int hertz = ipm_settings()->sample_hertz;
  if (!hertz) return;
  bool is_safe = ipm_kernel_spares_system_calls();
  IPM_LOCKED();
  if (!status) status = ipm_module_table_add(&statuses, &(struct status){.hertz = hertz});
  if (status && !is_safe)
    note_trouble("this kernel lacks POSIX_CPU_TIMERS_TASK_WORK, so samples could interrupt system calls");
  if (!status || !is_safe) return;
  ipm_frames_name_all_files();
  ipm_sampling_note_stack();
  borrower = getpid();
  borrow();
  ipm_sampler_give_stack();
  if (borrowed && sigismember(&held_lock.mask, borrowed))
    note_trouble("the program blocks the signal that sampling uses");
}

static void end_sampling(void) {
  IPM_LOCKED();
  borrower = 0;
  ipm_sampling_give_back();
}

static void stop(void) {
  if (!status) return;
  end_sampling();
  ipm_samplers_settle();
}

/* A child inherits the handler, but no timer. */
static void in_forked_child(void) {
  if (borrowed) ipm_real_sigaction(borrowed, &programs_action, NULL);
  borrowed = borrower = 0;
}

static void note_thread(struct ipm_os_thread *thread, bool begins) {
  if (!begins && thread->process == getpid()) ipm_sampler_thread_ends(thread); /* a child's timers are its own */
  if (!begins || !ipm_sampling_has(borrowed)) return;
  arm(thread);
  ipm_sampler_give_stack();
}

IPM_MODULE(.on[IPM_START] = start, .on[IPM_RESTART] = start, .on[IPM_STOP] = stop, .on[IPM_FORK] = in_forked_child,
           .on_os_thread = note_thread);
