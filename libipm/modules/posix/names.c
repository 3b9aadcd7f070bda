/* Calls that take a file by its name, and leave no descriptor. */
#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "modules/posix/io_call.h"
#include "modules/posix/newer.h"

/* O_PATH opens nothing, so it needs no permission, wakes no FIFO and drops no lock. */
static bool look_up(struct ipm_call *call, int at, const char *path, int flags) {
  IPM_KEEP_ERRNO();
  int fd = (int)syscall(SYS_openat, at, path, O_PATH | O_CLOEXEC | flags);
  ipm_call_stop(call);
  bool counts = ipm_io_look_up_counts(call, fd < 0 ? IPM_FD_UNSEEN : ipm_own_descriptor_file(fd, call->thread), path);
  if (fd >= 0) syscall(SYS_close, fd);
  return counts;
}

/* The look-up's time is part of the call's, which would otherwise have done that work. */
static bool begin(struct ipm_call *call, enum ipm_call_id id, int at, const char *path, int flags,
                  const struct ipm_caller *caller) {
  if (!ipm_io_begin_open(call, id, caller)) return false;
  if (!look_up(call, at, path, flags)) {
    ipm_call_abandon(call);
    return false;
  }
  ipm_call_start(call);
  ipm_thread_does(call->thread, ipm_own(&call->thread->now.since) - ipm_call_ticks(call));
  return true;
}

#define ON_PATH(name, at, flags, real_call)                                         \
  __extension__({                                                                   \
    struct ipm_call call;                                                           \
    bool is_recorded = begin(&call, IPM_CALL_##name, at, path, flags, &IPM_CALLER); \
    int result = (real_call);                                                       \
    if (is_recorded) ipm_io_end(&call);                                             \
    result;                                                                         \
  })

WRAP(int, truncate, (const char *path, off_t size)) {
  return ON_PATH(truncate, AT_FDCWD, 0, NEXT(truncate)(path, size));
}

WRAP(int, truncate64, (const char *path, off_t size)) {
  return ON_PATH(truncate, AT_FDCWD, 0, NEXT(truncate64)(path, size));
}

WRAP(int, unlink, (const char *path)) { return ON_PATH(unlink, AT_FDCWD, O_NOFOLLOW, NEXT(unlink)(path)); }

WRAP(int, unlinkat, (int at, const char *path, int flags)) {
  return ON_PATH(unlinkat, at, O_NOFOLLOW, NEXT(unlinkat)(at, path, flags));
}

WRAP(int, remove, (const char *path)) { return ON_PATH(remove, AT_FDCWD, O_NOFOLLOW, NEXT(remove)(path)); }

WRAP(int, rename, (const char *path, const char *to)) {
  return ON_PATH(rename, AT_FDCWD, O_NOFOLLOW, NEXT(rename)(path, to));
}

WRAP(int, renameat, (int at, const char *path, int to_at, const char *to)) {
  return ON_PATH(renameat, at, O_NOFOLLOW, NEXT(renameat)(at, path, to_at, to));
}

WRAP_SINCE(28, int, renameat2, (int at, const char *path, int to_at, const char *to, unsigned flags)) {
  return ON_PATH(renameat2, at, O_NOFOLLOW, CALL_IF_ANY(renameat2, at, path, to_at, to, flags));
}
