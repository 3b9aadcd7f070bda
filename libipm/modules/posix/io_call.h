/* The shapes of an I/O wrapper: a call on a descriptor, and a call that opens one. docs/library.md lists what is left
 * out on purpose. */
#pragma once

#include <stdio.h>

#include "loader/next.h"
#include "modules/posix/descriptors.h"

bool ipm_io_begin(struct ipm_call *call, enum ipm_call_id id, int fd, const struct ipm_caller *caller);
bool ipm_io_begin_open(struct ipm_call *call, enum ipm_call_id id, const struct ipm_caller *caller);
void ipm_io_end_open(struct ipm_call *call, int fd, const char *path);

/* Takes what ipm_descriptor_file returns. False if that is no file. */
bool ipm_io_set_file(struct ipm_call *call, uint16_t file);

/* Whether a call on that path counts. `file` is IPM_FD_UNSEEN if it could not be opened, and errno then says why. */
bool ipm_io_look_up_counts(struct ipm_call *call, uint16_t file, const char *path);

static inline void ipm_io_end(struct ipm_call *call) {
  ipm_call_stop(call);
  ipm_call_leave_slowly(call);
}

IPM_INLINE bool ipm_io_begin_directly(struct ipm_call *call, enum ipm_call_id id, int fd, uintptr_t address,
                                      uintptr_t stack, const uintptr_t *frame) {
  if (IPM_UNLIKELY((unsigned)fd >= IPM_LOW_DESCRIPTORS)) return false;
  uint16_t file = atomic_load_explicit(&ipm_low_file_ids[fd], memory_order_relaxed);
  if (IPM_UNLIKELY(!file) || !ipm_call_enter_directly(call, id, address, stack, frame)) return false;
  ipm_call_set_object(call, file);
  return true;
}

/* What fileno says, without its call and its errno. Streams in memory have no descriptor. */
IPM_INLINE int descriptor_of(const FILE *stream) {
  enum { GLIBC_IS_FILEBUF = 0x2000 };
  return stream && (stream->_flags & GLIBC_IS_FILEBUF) ? stream->_fileno : -1;
}

IPM_INLINE uint64_t if_positive(int64_t result) { return result > 0 ? result : 0; }

/* The value of `real_call`, recorded with `moved` bytes; that expression may use `result`. */
#define ON_FILE(name, fd, real_call, moved)                                                              \
  __extension__({                                                                                        \
    struct ipm_call direct, other;                                                                       \
    __typeof__(real_call) result;                                                                        \
    if (ipm_io_begin_directly(&direct, IPM_CALL_##name, fd, IPM_CALLER_WORDS)) {                         \
      TIME_ON_FILE(direct, real_call, moved);                                                            \
      ipm_call_finish(&direct, IPM_CALL_##name);                                                         \
    } else if (ipm_state() == IPM_RECORDING && ipm_io_begin(&other, IPM_CALL_##name, fd, &IPM_CALLER)) { \
      TIME_ON_FILE(other, real_call, moved);                                                             \
      ipm_call_leave_slowly(&other);                                                                     \
    } else {                                                                                             \
      result = (real_call);                                                                              \
    }                                                                                                    \
    result;                                                                                              \
  })

#define TIME_ON_FILE(call, real_call, moved) \
  (ipm_call_start(&(call)), result = (real_call), ipm_call_stop(&(call)), (call).bytes = (moved))

/* The value of `real_call`; `fd` may use `result`. */
#define OPENING(name, path, real_call, fd)                                     \
  __extension__({                                                              \
    struct ipm_call call;                                                      \
    bool is_recorded = ipm_io_begin_open(&call, IPM_CALL_##name, &IPM_CALLER); \
    __typeof__(real_call) result = (real_call);                                \
    ipm_descriptor_forget(fd);                                                 \
    if (is_recorded) ipm_io_end_open(&call, fd, path);                         \
    result;                                                                    \
  })

/* Define `symbol`, which counts as the call `name` and passes its arguments on. */
/* NOLINTBEGIN(bugprone-macro-parentheses): `arguments` brings its own */
#define WRAP_ON_FILE(type, symbol, name, parameters, arguments, fd, moved) \
  WRAP(type, symbol, parameters) { return ON_FILE(name, fd, NEXT(symbol) arguments, moved); }
#define WRAP_OPENING(type, symbol, name, parameters, arguments, path, fd) \
  WRAP(type, symbol, parameters) { return OPENING(name, path, NEXT(symbol) arguments, fd); }
/* NOLINTEND(bugprone-macro-parentheses) */
