/* Keeps the borrowed signal out of the program's sight. */
#include <poll.h>
#include <sys/select.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/lock.h"
#include "loader/next.h"
#include "modules/sampling/sampler.h"
#include "modules/sampling/sampling.h"

static void borrow_again(const bool *was_given_back) {
  IPM_KEEP_ERRNO();
  if (*was_given_back) ipm_sampling_borrow(NULL);
}

static bool give_back(int signal) {
  IPM_KEEP_ERRNO();
  if (!ipm_sampling_has(signal)) return false;
  ipm_sampling_give_back();
  return true;
}

/* To the end of the block, the signal is the program's. */
#define GIVEN_BACK(signal) \
  IPM_LOCKED();            \
  __attribute__((cleanup(borrow_again), unused)) const bool was_given_back = give_back(signal)

static int change_action(int signal, const struct sigaction *action, struct sigaction *old) {
  GIVEN_BACK(signal);
  return ipm_real_sigaction(signal, action, old);
}

IPM_EXPORT IPM_BEFORE_SANITIZERS int sigaction(int signal, const struct sigaction *action, struct sigaction *old) {
  if (!ipm_sampling_has(signal)) return ipm_real_sigaction(signal, action, old);
  if (action) return change_action(signal, action, old);
  if (old) *old = *ipm_sampling_programs_action();
  return 0;
}

#define WRAP_SETTER(name)                                              \
  WRAP(sighandler_t, name, (int signal, sighandler_t handler)) {       \
    if (!ipm_sampling_has(signal)) return NEXT(name)(signal, handler); \
    GIVEN_BACK(signal);                                                \
    return NEXT(name)(signal, handler);                                \
  }

WRAP_SETTER(signal)
WRAP_SETTER(bsd_signal)
WRAP_SETTER(sysv_signal)
WRAP_SETTER(__sysv_signal)

/* This one also changes the mask, which the lock would put back. So sampling leaves the signal for good. */
static void leave_signals(const sigset_t *wanted) {
  IPM_LOCKED();
  if (ipm_sampling_has(ipm_sampling_signal()) && sigismember(wanted, ipm_sampling_signal())) ipm_sampling_give_back();
  ipm_sampling_borrow(wanted);
}

static void leave_signal(int signal) {
  sigset_t wanted;
  if (ipm_sampling_has(signal) && sigemptyset(&wanted) == 0 && sigaddset(&wanted, signal) == 0) leave_signals(&wanted);
}

WRAP(sighandler_t, sigset, (int signal, sighandler_t handler)) {
  leave_signal(signal);
  return NEXT(sigset)(signal, handler);
}

WRAP(int, sigignore, (int signal)) {
  leave_signal(signal);
  return NEXT(sigignore)(signal);
}

WRAP(int, signalfd, (int fd, const sigset_t *wanted, int flags)) {
  int result = NEXT(signalfd)(fd, wanted, flags);
  if (result >= 0) leave_signals(wanted);
  return result;
}

static int change_stack(__typeof__(sigaltstack) *change, const stack_t *stack, stack_t *old) {
  int result, error;
  {
    IPM_LOCKED();
    result = change(stack, old);
    error = errno;
    ipm_sampling_note_stack();
  }
  errno = error;
  return result;
}

/* A sanitizer calls this before the look-up at start-up. */
IPM_BEFORE_SANITIZERS WRAP(int, sigaltstack, (const stack_t *stack, stack_t *old)) {
  if (!next_sigaltstack.function && !ipm_this_os_thread) return (int)syscall(SYS_sigaltstack, stack, old);
  /* Not NEXT: inlined here, gcc's AddressSanitizer would leave its mark on the stack. */
  __typeof__(sigaltstack) *change = next_sigaltstack.function ?: ipm_next_look_up(&next_sigaltstack);
  return stack && ipm_this_os_thread ? change_stack(change, stack, old) : change(stack, old);
}

/* A sample may be pending in a thread that blocks all signals. A wait that unblocks them would end at once. */
static const sigset_t *still_blocking(const sigset_t *mask, sigset_t *room) {
  int signal = ipm_sampling_signal();
  if (!mask || !signal) return mask;
  *room = *mask;
  sigaddset(room, signal);
  return room;
}
#define STILL_BLOCKING(mask) still_blocking(mask, &(sigset_t){0})

WRAP(int, sigsuspend, (const sigset_t *mask)) { return NEXT(sigsuspend)(STILL_BLOCKING(mask)); }

WRAP(int, ppoll, (struct pollfd * fds, nfds_t count, const struct timespec *limit, const sigset_t *mask)) {
  return NEXT(ppoll)(fds, count, limit, STILL_BLOCKING(mask));
}

WRAP(int, __ppoll_chk,
     (struct pollfd * fds, nfds_t count, const struct timespec *limit, const sigset_t *mask, size_t room)) {
  return NEXT(__ppoll_chk)(fds, count, limit, STILL_BLOCKING(mask), room);
}

WRAP(int, pselect,
     (int count, fd_set *in, fd_set *out, fd_set *errors, const struct timespec *limit, const sigset_t *mask)) {
  return NEXT(pselect)(count, in, out, errors, limit, STILL_BLOCKING(mask));
}

WRAP(int, epoll_pwait, (int fd, void *events, int count, int limit, const sigset_t *mask)) {
  return NEXT(epoll_pwait)(fd, events, count, limit, STILL_BLOCKING(mask));
}

WRAP(int, epoll_pwait2, (int fd, void *events, int count, const struct timespec *limit, const sigset_t *mask)) {
  return NEXT(epoll_pwait2)(fd, events, count, limit, STILL_BLOCKING(mask));
}

WRAP(int, sigpending, (sigset_t * pending)) {
  int result = NEXT(sigpending)(pending), signal = ipm_sampling_signal();
  if (result == 0 && signal) sigdelset(pending, signal);
  return result;
}

/* A pending sample comes at once, so waiting anew does not stretch the limit. */
WRAP(int, sigtimedwait, (const sigset_t *wanted, siginfo_t *info, const struct timespec *limit)) {
  if (!ipm_sampling_signal()) return NEXT(sigtimedwait)(wanted, info, limit);
  siginfo_t taken;
  int signal;
  while ((signal = NEXT(sigtimedwait)(wanted, &taken, limit)) > 0 && ipm_sampler_sent(&taken)) continue;
  if (signal > 0 && info) *info = taken;
  return signal;
}

WRAP(int, sigwaitinfo, (const sigset_t *wanted, siginfo_t *info)) {
  return ipm_sampling_signal() ? wrap_sigtimedwait(wanted, info, NULL) : NEXT(sigwaitinfo)(wanted, info);
}

WRAP(int, sigwait, (const sigset_t *wanted, int *taken)) {
  if (!ipm_sampling_signal()) return NEXT(sigwait)(wanted, taken);
  int signal;
  while ((signal = wrap_sigtimedwait(wanted, NULL, NULL)) < 0 && errno == EINTR) continue;
  if (signal < 0) return errno;
  *taken = signal;
  return 0;
}
