/* The printf and scanf families. A variadic one goes on to the real function that takes a va_list. */
#include <stdarg.h>

#include "modules/posix/io_call.h"

/* NOLINTBEGIN(bugprone-reserved-identifier): the names are glibc's */

#define SPREAD(...) __VA_ARGS__

/* Defines a function that takes a va_list, and its variadic twin. `record` is PRINTING or SCANNING. */
#define PAIR(record, target, listed, listed_name, variadic, variadic_name, parameters, arguments) \
  WRAP(int, listed, (SPREAD parameters, va_list rest)) {                                          \
    return record(listed_name, target, NEXT(listed)(SPREAD arguments, rest));                     \
  }                                                                                               \
  WRAP(int, variadic, (SPREAD parameters, ...)) {                                                 \
    va_list rest;                                                                                 \
    va_start(rest, format);                                                                       \
    int items = record(variadic_name, target, NEXT(listed)(SPREAD arguments, rest));              \
    va_end(rest);                                                                                 \
    return items;                                                                                 \
  }

#define PRINTING(name, fd, real_call) ON_FILE(name, fd, real_call, if_positive(result))

PAIR(PRINTING, descriptor_of(stream), vfprintf, vfprintf, fprintf, fprintf, (FILE * stream, const char *format),
     (stream, format))
PAIR(PRINTING, descriptor_of(stream), __vfprintf_chk, vfprintf, __fprintf_chk, fprintf,
     (FILE * stream, int level, const char *format), (stream, level, format))
PAIR(PRINTING, descriptor_of(stdout), vprintf, vprintf, printf, printf, (const char *format), (format))
PAIR(PRINTING, descriptor_of(stdout), __vprintf_chk, vprintf, __printf_chk, printf, (int level, const char *format),
     (level, format))
PAIR(PRINTING, fd, vdprintf, vdprintf, dprintf, dprintf, (int fd, const char *format), (fd, format))
PAIR(PRINTING, fd, __vdprintf_chk, vdprintf, __dprintf_chk, dprintf, (int fd, int level, const char *format),
     (fd, level, format))

/* scanf does not say how many bytes it took; only the stream's position does. */
static off_t position_of(FILE *stream) {
  IPM_KEEP_ERRNO();
  return ftello(stream);
}

#define SCANNING(name, stream, real_call)                                                        \
  __extension__({                                                                                \
    struct ipm_call call;                                                                        \
    bool is_recorded = ipm_io_begin(&call, IPM_CALL_##name, descriptor_of(stream), &IPM_CALLER); \
    off_t before = is_recorded ? position_of(stream) : 0;                                        \
    if (is_recorded) ipm_call_start(&call);                                                      \
    int result = (real_call);                                                                    \
    if (is_recorded) {                                                                           \
      ipm_call_stop(&call);                                                                      \
      call.bytes = if_positive(position_of(stream) - before);                                    \
      ipm_call_leave_slowly(&call);                                                              \
    }                                                                                            \
    result;                                                                                      \
  })

#define SCANS(prefix)                                                                                           \
  PAIR(SCANNING, stream, prefix##vfscanf, vfscanf, prefix##fscanf, fscanf, (FILE * stream, const char *format), \
       (stream, format))                                                                                        \
  PAIR(SCANNING, stdin, prefix##vscanf, vscanf, prefix##scanf, scanf, (const char *format), (format))
SCANS()
SCANS(__isoc99_)
#if __GLIBC_PREREQ(2, 38)
SCANS(__isoc23_)
#endif

/* NOLINTEND(bugprone-reserved-identifier) */
