#include "tracer/rank.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/paths.h"
#include "tracer/write.h"

static bool is_traced(const struct process *process) { return strtol(status_of(process, "TracerPid"), NULL, 10) != 0; }

/* Opening the memory needs the same rights as tracing, but a seccomp filter sees only the latter. */
static const char *why_unopened(const struct process *process, int error) {
  if (error != EACCES && error != EPERM) return NULL;
  if (geteuid() != 0 && strtoul(status_of(process, "Uid"), NULL, 10) != geteuid()) return "user";
  char scope[8];
  ipm_read_file("/proc/sys/kernel/yama/ptrace_scope", scope, sizeof scope);
  return scope[0] > '0' ? "yama" : "protected";
}

/* Only the rank itself maps its spool: a forked child drops it. That tells it from any other process of that number. */
const char *trace_rank(struct ipm_xml *xml, const struct spool_file *spool, const struct ipm_rank *rank) {
  static struct stack stack;
  static struct process process;
  const char *why = open_process(&process, rank->pid) ? NULL : why_unopened(&process, errno);
  if (why) return why;
  if (!maps_file(&process, basename(spool->path))) return rank_is_alive(spool) ? "hidden" : "ended";
  if (is_traced(&process)) return "traced";
  if (!take_stack(&process, &stack))
    return errno == EAGAIN                           ? "late"
           : errno == ESRCH || !rank_is_alive(spool) ? "ended"
           : is_traced(&process)                     ? "traced"
                                                     : "seccomp";
  if (!stack.depth) return rank_is_alive(spool) ? "failed" : "ended";
  write_stack(xml, &process, &stack);
  return NULL;
}
