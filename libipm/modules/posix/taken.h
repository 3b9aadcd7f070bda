/* The bytes taken by a call that does not say: scanf, or fgets of a line that may hold null bytes. Only the stream's
 * position can tell. */
#pragma once

#include <pthread.h>

#include "modules/posix/stream_call.h"

struct ipm_taking {
  FILE *stream; /* NULL if it is not measured */
  bool is_in_buffer, is_locked;
  off_t position;
  struct _pthread_cleanup_buffer cleanup;
};

/* `format` is NULL for one of wide characters. */
void ipm_taking_begin_scan(struct ipm_taking *taking, FILE *stream, const char *format);

/* `locks` is whether the real call does. */
void ipm_taking_begin_line(struct ipm_taking *taking, FILE *stream, int size, bool locks);

off_t ipm_taking_end(struct ipm_taking *taking);

/* As ON_STREAM. `begin` is one of the two above, and gets the further arguments. */
#define TAKING(name, stream, real_call, begin, ...)                                                               \
  __extension__({                                                                                                 \
    struct ipm_taking taking;                                                                                     \
    __typeof__(real_call) value;                                                                                  \
    off_t taken;                                                                                                  \
    ON_STREAM(name, stream,                                                                                       \
              (begin(&taking, stream, __VA_ARGS__), value = (real_call), taken = ipm_taking_end(&taking), value), \
              if_positive(taken));                                                                                \
  })
