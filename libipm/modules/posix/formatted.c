/* The printf family for bytes, and the scanf families. */
#include <wchar.h>

#include "modules/posix/newer.h"
#include "modules/posix/taken.h"
#include "modules/posix/variadic.h"

/* NOLINTBEGIN(bugprone-reserved-identifier): the names are glibc's */

#define PRINTING(name, stream, real_call) ON_STREAM(name, stream, real_call, if_positive(result))
#define PRINTING_TO_DESCRIPTOR(name, fd, real_call) ON_FILE(name, fd, real_call, if_positive(result))

PAIR(PRINTING, stream, vfprintf, vfprintf, fprintf, fprintf, (FILE * stream, const char *format), (stream, format))
PAIR(PRINTING, stream, __vfprintf_chk, vfprintf, __fprintf_chk, fprintf, (FILE * stream, int level, const char *format),
     (stream, level, format))
PAIR(PRINTING, stdout, vprintf, vprintf, printf, printf, (const char *format), (format))
PAIR(PRINTING, stdout, __vprintf_chk, vprintf, __printf_chk, printf, (int level, const char *format), (level, format))
PAIR(PRINTING_TO_DESCRIPTOR, fd, vdprintf, vdprintf, dprintf, dprintf, (int fd, const char *format), (fd, format))
PAIR(PRINTING_TO_DESCRIPTOR, fd, __vdprintf_chk, vdprintf, __dprintf_chk, dprintf,
     (int fd, int level, const char *format), (fd, level, format))

#define SCANNING(name, stream, real_call) \
  TAKING(name, stream, real_call, ipm_taking_begin_scan, _Generic(format, const char * : format, default : NULL))

/* `real` makes the real function of a name without its prefix. */
#define SCANS(define, real, prefix, scanf, character)                                                              \
  DEFINE_PAIR(define, real(vf##scanf), SCANNING, stream, prefix##vf##scanf, vf##scanf, prefix##f##scanf, f##scanf, \
              (FILE * stream, const character *format), (stream, format))                                          \
  DEFINE_PAIR(define, real(v##scanf), SCANNING, stdin, prefix##v##scanf, v##scanf, prefix##scanf, scanf,           \
              (const character *format), (format))

#define NEXT_OF_C99(name) NEXT(__isoc99_##name)

/* The forms of C23 differ from those only in reading binary numbers. */
#define WRAP_OF_C23(...) WRAP_SINCE(38, __VA_ARGS__)
#define NEXT_OF_C23(name) (NEXT(__isoc23_##name) ? NEXT(__isoc23_##name) : NEXT_OF_C99(name))

SCANS(WRAP, NEXT, , scanf, char)
SCANS(WRAP, NEXT, , wscanf, wchar_t)
SCANS(WRAP, NEXT_OF_C99, __isoc99_, scanf, char)
SCANS(WRAP, NEXT_OF_C99, __isoc99_, wscanf, wchar_t)
SCANS(WRAP_OF_C23, NEXT_OF_C23, __isoc23_, scanf, char)
SCANS(WRAP_OF_C23, NEXT_OF_C23, __isoc23_, wscanf, wchar_t)

/* NOLINTEND(bugprone-reserved-identifier) */
