#include "modules/posix/io_call.h"

static bool set_file(struct ipm_call *call, int fd) {
  uint16_t file = ipm_descriptor_name(fd, call->thread);
  if (file != IPM_FD_NO_FILE) ipm_call_set_object(call, file);
  return file != IPM_FD_NO_FILE;
}

/* A file gets its name only once the program uses it, so that MPI's own take no room. */
bool ipm_io_begin(struct ipm_call *call, enum ipm_call_id id, int fd, const struct ipm_caller *caller) {
  if (ipm_state() != IPM_RECORDING) return false;
  uint16_t file = ipm_descriptor_cached(fd);
  if (file == IPM_FD_UNSEEN) file = ipm_descriptor_inspect(fd);
  if (file == IPM_FD_NO_FILE || !ipm_call_enter(call, id, *caller)) return false;
  if (file != IPM_FD_UNNAMED) ipm_call_set_object(call, file);
  if (file != IPM_FD_UNNAMED || set_file(call, fd)) return true;
  ipm_call_abandon(call);
  return false;
}

bool ipm_io_begin_open(struct ipm_call *call, enum ipm_call_id id, const struct ipm_caller *caller) {
  if (ipm_state() != IPM_RECORDING || !ipm_is_the_rank() || !ipm_call_enter(call, id, *caller)) return false;
  ipm_call_start(call);
  return true;
}

/* A failed open has no file, but counts: looking for files that are not there is a load on a file system. */
void ipm_io_end_open(struct ipm_call *call, int fd, const char *path) {
  ipm_call_stop(call);
  bool counts = fd >= 0 ? ipm_descriptor_inspect(fd) != IPM_FD_NO_FILE && set_file(call, fd)
                        : path && errno != EFAULT && !ipm_path_is_special(path);
  if (counts)
    ipm_call_leave_slowly(call);
  else
    ipm_call_abandon(call);
}
