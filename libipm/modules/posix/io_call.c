#include "modules/posix/io_call.h"

bool ipm_io_set_file(struct ipm_call *call, uint16_t file) {
  if (ipm_is_file_id(file)) ipm_call_set_object(call, file);
  return file != IPM_FD_NO_FILE;
}

bool ipm_io_begin(struct ipm_call *call, enum ipm_call_id id, int fd, const struct ipm_caller *caller) {
  if (ipm_state() != IPM_RECORDING || !ipm_descriptor_may_be_file(fd) || !ipm_call_enter(call, id, *caller))
    return false;
  if (ipm_io_set_file(call, ipm_descriptor_file(fd, call->thread))) return true;
  ipm_call_abandon(call);
  return false;
}

bool ipm_io_begin_open(struct ipm_call *call, enum ipm_call_id id, const struct ipm_caller *caller) {
  if (ipm_state() != IPM_RECORDING || !ipm_is_the_rank() || !ipm_call_enter(call, id, *caller)) return false;
  ipm_call_start(call);
  return true;
}

/* Looking for files that are not there is a load on a file system too. */
static bool failure_counts(const char *path) { return path && errno != EFAULT && !ipm_path_is_special(path); }

bool ipm_io_look_up_counts(struct ipm_call *call, uint16_t file, const char *path) {
  return file == IPM_FD_UNSEEN ? failure_counts(path) : ipm_io_set_file(call, file);
}

void ipm_io_end_open(struct ipm_call *call, int fd, const char *path) {
  ipm_call_stop(call);
  uint16_t file = fd < 0 ? IPM_FD_UNSEEN : ipm_opened_descriptor_file(fd, call->thread);
  ipm_call_note_work_since_stop(call);
  if (ipm_io_look_up_counts(call, file, path))
    ipm_call_leave_slowly(call);
  else
    ipm_call_abandon(call);
}
