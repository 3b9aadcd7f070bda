/* Calls that copy between descriptors. Each counts once, as a write, and adds to the totals of the file that it reads.
 */
#include "modules/posix/io_call.h"
#include "modules/posix/newer.h"

struct copy {
  struct ipm_call call;
  uint16_t source;
};

static bool begin_copy(struct copy *copy, enum ipm_call_id id, int from, int to, const struct ipm_caller *caller) {
  struct ipm_call *call = &copy->call;
  if (ipm_state() != IPM_RECORDING || !(ipm_descriptor_may_be_file(from) || ipm_descriptor_may_be_file(to)))
    return false;
  if (!ipm_call_enter(call, id, *caller)) return false;
  copy->source = ipm_descriptor_file(from, call->thread);
  if (!ipm_io_set_file(call, ipm_descriptor_file(to, call->thread)) && copy->source == IPM_FD_NO_FILE) {
    ipm_call_abandon(call);
    return false;
  }
  ipm_call_start(call);
  return true;
}

/* The time goes to the file that is written, if there is one. */
static void end_copy(struct copy *copy, ssize_t result) {
  struct ipm_call *call = &copy->call;
  ipm_call_stop(call);
  call->bytes = if_positive(result);
  if (ipm_is_file_id(copy->source))
    ipm_table_add_to_file(&call->thread->table, IPM_CALL_read, copy->source, call->bytes,
                          ipm_object_in(call->site_word) ? 0 : ipm_call_ticks(call));
  ipm_call_leave_slowly(call);
}

#define COPYING(name, real_call)                                                  \
  __extension__({                                                                 \
    struct copy copy;                                                             \
    bool is_recorded = begin_copy(&copy, IPM_CALL_##name, from, to, &IPM_CALLER); \
    ssize_t result = (real_call);                                                 \
    if (is_recorded) end_copy(&copy, result);                                     \
    result;                                                                       \
  })

WRAP(ssize_t, sendfile, (int to, int from, off_t *at, size_t size)) {
  return COPYING(sendfile, NEXT(sendfile)(to, from, at, size));
}

WRAP(ssize_t, sendfile64, (int to, int from, off_t *at, size_t size)) {
  return COPYING(sendfile, NEXT(sendfile64)(to, from, at, size));
}

WRAP(ssize_t, splice, (int from, off_t *from_at, int to, off_t *to_at, size_t size, unsigned flags)) {
  return COPYING(splice, NEXT(splice)(from, from_at, to, to_at, size, flags));
}

WRAP_SINCE(27, ssize_t, copy_file_range,
           (int from, off_t *from_at, int to, off_t *to_at, size_t size, unsigned flags)) {
  return COPYING(copy_file_range, CALL_IF_ANY(copy_file_range, from, from_at, to, to_at, size, flags));
}
