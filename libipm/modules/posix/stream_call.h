/* The shape of a wrapper for a call on a stream. glibc's own calls beneath it never reach a wrapper, so each byte
 * counts once, as the program takes it from the stream's buffer or puts it there. */
#pragma once

#include "modules/posix/io_call.h"

struct ipm_stream_call {
  struct ipm_call call;
  const FILE *stream;
  struct ipm_descriptor *followed; /* NULL for a settled stream */
  uint64_t inlined;                /* bytes that join this call's own */
};

/* What lies behind a wrapper, beside the call that it counts as. */
enum ipm_stream_use {
  IPM_PLAIN_USE,
  IPM_BENEATH_INLINED, /* the buffer has run out under getc_unlocked or putc_unlocked */
  IPM_PUTTING_BACK,
};

bool ipm_stream_begin(struct ipm_stream_call *its, enum ipm_call_id id, const FILE *stream, enum ipm_stream_use use,
                      const struct ipm_caller *caller);

/* Takes a call that has been started and stopped, and has its bytes. */
void ipm_stream_end(struct ipm_stream_call *its);

/* Instead of the start, stop and end, for ungetc and ungetwc, which do not count. */
void ipm_stream_end_put_back(struct ipm_stream_call *its, uint64_t bytes);

/* Records what inlined calls have moved, before the stream is closed. */
void ipm_stream_catch_up(const FILE *stream, const struct ipm_caller *caller);

IPM_INLINE uint16_t ipm_settled_file(const FILE *stream) {
  unsigned fd = descriptor_of(stream);
  return IPM_LIKELY(fd < IPM_LOW_DESCRIPTORS)
             ? atomic_load_explicit(&ipm_low_descriptors[fd].settled_file, memory_order_relaxed)
             : IPM_FD_UNSEEN;
}

/* The value of `real_call`, recorded with `moved` bytes; that expression may use `result`. */
#define FOLLOWING_STREAM(name, stream, use, real_call, moved)                                                \
  __extension__({                                                                                            \
    struct ipm_stream_call its;                                                                              \
    __typeof__(real_call) result;                                                                            \
    if (ipm_state() == IPM_RECORDING && ipm_stream_begin(&its, IPM_CALL_##name, stream, use, &IPM_CALLER)) { \
      TIME_ON_FILE(its.call, real_call, moved);                                                              \
      ipm_stream_end(&its);                                                                                  \
    } else {                                                                                                 \
      result = (real_call);                                                                                  \
    }                                                                                                        \
    result;                                                                                                  \
  })

/* The same, with the hot path for a settled stream. */
#define ON_STREAM(name, stream, real_call, moved)                                                  \
  __extension__({                                                                                  \
    struct ipm_call direct;                                                                        \
    __typeof__(real_call) result;                                                                  \
    uint16_t file = ipm_settled_file(stream);                                                      \
    if (IPM_LIKELY(file) && ipm_call_enter_directly(&direct, IPM_CALL_##name, IPM_CALLER_WORDS)) { \
      ipm_call_set_object(&direct, file);                                                          \
      TIME_ON_FILE(direct, real_call, moved);                                                      \
      ipm_call_finish(&direct, IPM_CALL_##name);                                                   \
    } else {                                                                                       \
      result = FOLLOWING_STREAM(name, stream, IPM_PLAIN_USE, real_call, moved);                    \
    }                                                                                              \
    result;                                                                                        \
  })

/* NOLINTBEGIN(bugprone-macro-parentheses): `arguments` brings its own */
#define WRAP_ON_STREAM(type, symbol, name, parameters, arguments, stream, moved) \
  WRAP(type, symbol, parameters) { return ON_STREAM(name, stream, NEXT(symbol) arguments, moved); }

/* Defines ungetc or its like, where `put_back` is the bytes that will be read again. */
#define WRAP_PUTTING_BACK(type, symbol, put_back)                                                    \
  WRAP(type, symbol, (type character, FILE * stream)) {                                              \
    struct ipm_stream_call its;                                                                      \
    bool is_followed = ipm_stream_begin(&its, IPM_CALL_getc, stream, IPM_PUTTING_BACK, &IPM_CALLER); \
    type result = NEXT(symbol)(character, stream);                                                   \
    if (is_followed) ipm_stream_end_put_back(&its, put_back);                                        \
    return result;                                                                                   \
  }
/* NOLINTEND(bugprone-macro-parentheses) */
