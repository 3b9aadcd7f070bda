#include "tracer/stop.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/user.h>
#include <sys/wait.h>

#include "base/base.h"

/* The text is "running", or a call's number and arguments and then the two addresses. */
struct sleep sleep_of(const struct process *process) {
  struct sleep sleep = {0};
  read_fact(process, "syscall", sleep.text, sizeof sleep.text);
  for (char *word = strchr(sleep.text, ' '); word; word = strchr(word + 1, ' ')) {
    sleep.stack = sleep.instruction;
    sleep.instruction = strtoull(word, NULL, 16);
  }
  return sleep;
}

/* The thread was running a moment ago, but may since have entered a call that a stop makes fail. These have done
 * nothing when they fail, so the kernel can be told to make them again, unless a signal's handler runs. */
static void undo_interruption(pid_t pid) {
#ifdef __x86_64__
  enum { RESTART_WITHOUT_HANDLER = 514, EPOLL_PWAIT2 = 441 };
  static const long calls[] = {SYS_epoll_wait, SYS_epoll_pwait,  EPOLL_PWAIT2, SYS_rt_sigtimedwait, SYS_semop,
                               SYS_semtimedop, SYS_io_getevents, SYS_accept,   SYS_accept4,         SYS_read,
                               SYS_readv,      SYS_recvfrom,     SYS_recvmsg,  SYS_write,           SYS_writev,
                               SYS_sendto,     SYS_sendmsg};
  struct user_regs_struct registers;
  if (ptrace(PTRACE_GETREGS, pid, NULL, &registers) != 0) return;
  size_t at = 0;
  while (at < IPM_LENGTH(calls) && calls[at] != (long)registers.orig_rax) at++;
  if (at == IPM_LENGTH(calls) || (long)registers.rax != -EINTR) return;
  registers.rax = -RESTART_WITHOUT_HANDLER;
  ptrace(PTRACE_SETREGS, pid, NULL, &registers);
#else
  (void)pid;
#endif
}

/* Unlike PTRACE_ATTACH, these two requests send no SIGSTOP that could outlive us. With WNOWAIT the kernel keeps a
 * signal that the thread has stopped for, and so delivers it even if we are killed. */
bool stop_thread(const struct process *process, int *signal) {
  pid_t pid = process->pid;
  siginfo_t stop = {0};
  if (ptrace(PTRACE_SEIZE, pid, NULL, NULL) != 0) return false;
  if (!status_of(process, "State")[0]) return ipm_fail_with(ESRCH); /* the number is another process's by now */
  if (ptrace(PTRACE_INTERRUPT, pid, NULL, NULL) != 0) return false;
  if (waitid(P_PID, pid, &stop, WSTOPPED | WEXITED | WNOWAIT) != 0 || stop.si_code != CLD_TRAPPED)
    return ipm_fail_with(ESRCH);
  bool is_for_signal = stop.si_status >> 8 == 0;
  *signal = is_for_signal ? stop.si_status : 0;
  undo_interruption(pid);
  return true;
}

void release_thread(const struct process *process, int signal) {
  ptrace(PTRACE_DETACH, process->pid, NULL, (void *)(uintptr_t)signal);
}
