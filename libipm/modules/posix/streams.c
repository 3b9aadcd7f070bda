/* Calls on stdio's streams of bytes. */
#include "modules/posix/taken.h"

/* NOLINTBEGIN(bugprone-reserved-identifier, bugprone-macro-parentheses): glibc's names, and lists of arguments */

#define OPENS(symbol, name, parameters, arguments, path) \
  WRAP_OPENING(FILE *, symbol, name, parameters, arguments, path, descriptor_of(result))
#define REOPENS(symbol)                                                                     \
  WRAP(FILE *, symbol, (const char *path, const char *mode, FILE *stream)) {                \
    ipm_stream_catch_up(stream, &IPM_CALLER);                                               \
    ipm_descriptor_forget(descriptor_of(stream));                                           \
    return OPENING(freopen, path, NEXT(symbol)(path, mode, stream), descriptor_of(result)); \
  }
OPENS(fopen, fopen, (const char *path, const char *mode), (path, mode), path)
OPENS(fopen64, fopen, (const char *path, const char *mode), (path, mode), path)
OPENS(fdopen, fdopen, (int fd, const char *mode), (fd, mode), NULL)
OPENS(tmpfile, tmpfile, (void), (), "")
OPENS(tmpfile64, tmpfile, (void), (), "")
REOPENS(freopen)
REOPENS(freopen64)

WRAP(int, fclose, (FILE * stream)) {
  int fd = descriptor_of(stream);
  ipm_stream_catch_up(stream, &IPM_CALLER);
  return ON_FILE(fclose, fd, (ipm_descriptor_forget(fd), NEXT(fclose)(stream)), 0);
}

WRAP(int, pclose, (FILE * stream)) {
  ipm_descriptor_forget(descriptor_of(stream));
  return NEXT(pclose)(stream);
}

#define WITH_STREAM(type, symbol, name, parameters, arguments, moved) \
  WRAP_ON_STREAM(type, symbol, name, parameters, arguments, stream, moved)

/* Asked for in bytes, which glibc treats alike, so that the part of an item at the end of a file or a disk counts. */
#define MOVES_ITEMS(symbol, name, parameters, ...)                                                             \
  WRAP(size_t, symbol, parameters) {                                                                           \
    size_t wanted;                                                                                             \
    if (IPM_UNLIKELY(__builtin_mul_overflow(size, count, &wanted) || !wanted))                                 \
      return FOLLOWING_STREAM(name, stream, IPM_PLAIN_USE, NEXT(symbol)(__VA_ARGS__, size, count, stream), 0); \
    size_t moved = ON_STREAM(name, stream, NEXT(symbol)(__VA_ARGS__, 1, wanted, stream), result);              \
    return IPM_LIKELY(moved == wanted) ? count : moved / size;                                                 \
  }
MOVES_ITEMS(fread, fread, (void *data, size_t size, size_t count, FILE *stream), data)
MOVES_ITEMS(fread_unlocked, fread, (void *data, size_t size, size_t count, FILE *stream), data)
MOVES_ITEMS(__fread_chk, fread, (void *data, size_t room, size_t size, size_t count, FILE *stream), data, room)
MOVES_ITEMS(__fread_unlocked_chk, fread, (void *data, size_t room, size_t size, size_t count, FILE *stream), data, room)
MOVES_ITEMS(fwrite, fwrite, (const void *data, size_t size, size_t count, FILE *stream), data)
MOVES_ITEMS(fwrite_unlocked, fwrite, (const void *data, size_t size, size_t count, FILE *stream), data)

/* A word may look like EOF. */
WITH_STREAM(int, getw, getw, (FILE * stream), (stream),
            result == EOF && (feof_unlocked(stream) || ferror_unlocked(stream)) ? 0 : sizeof result)
WITH_STREAM(int, putw, putw, (int word, FILE *stream), (word, stream), result == EOF ? 0 : sizeof word)

#define GETS_CHARACTER(symbol, name) WITH_STREAM(int, symbol, name, (FILE * stream), (stream), result != EOF)
#define PUTS_CHARACTER(symbol, name) \
  WITH_STREAM(int, symbol, name, (int character, FILE *stream), (character, stream), result != EOF)
GETS_CHARACTER(fgetc, fgetc)
GETS_CHARACTER(fgetc_unlocked, fgetc)
GETS_CHARACTER(getc, getc)
GETS_CHARACTER(getc_unlocked, getc)
GETS_CHARACTER(_IO_getc, getc)
PUTS_CHARACTER(fputc, fputc)
PUTS_CHARACTER(fputc_unlocked, fputc)
PUTS_CHARACTER(putc, putc)
PUTS_CHARACTER(putc_unlocked, putc)
PUTS_CHARACTER(_IO_putc, putc)
WRAP_ON_STREAM(int, getchar, getchar, (void), (), stdin, result != EOF)
WRAP_ON_STREAM(int, getchar_unlocked, getchar, (void), (), stdin, result != EOF)
WRAP_ON_STREAM(int, putchar, putchar, (int character), (character), stdout, result != EOF)
WRAP_ON_STREAM(int, putchar_unlocked, putchar, (int character), (character), stdout, result != EOF)
WRAP_PUTTING_BACK(int, ungetc, result != EOF)

/* What the inlined forms call when the buffer has run out. */
WRAP(int, __uflow, (FILE * stream)) {
  return FOLLOWING_STREAM(getc, stream, IPM_BENEATH_INLINED, NEXT(__uflow)(stream), result != EOF);
}

WRAP(int, __overflow, (FILE * stream, int character)) {
  return FOLLOWING_STREAM(putc, stream, IPM_BENEATH_INLINED, NEXT(__overflow)(stream, character),
                          character != EOF && result != EOF);
}

#define GETS_LINE(symbol, name, parameters, arguments, stream, size, locks)                  \
  WRAP(char *, symbol, parameters) {                                                         \
    return TAKING(name, stream, NEXT(symbol) arguments, ipm_taking_begin_line, size, locks); \
  }
#define GETS_UNTIL(symbol)                                                                   \
  WITH_STREAM(ssize_t, symbol, getdelim, (char **line, size_t *room, int end, FILE *stream), \
              (line, room, end, stream), if_positive(result))
#define PUTS_TEXT(symbol) \
  WITH_STREAM(int, symbol, fputs, (const char *text, FILE *stream), (text, stream), result < 0 ? 0 : strlen(text))
GETS_LINE(fgets, fgets, (char *line, int size, FILE *stream), (line, size, stream), stream, size, true)
GETS_LINE(fgets_unlocked, fgets, (char *line, int size, FILE *stream), (line, size, stream), stream, size, false)
GETS_LINE(__fgets_chk, fgets, (char *line, size_t room, int size, FILE *stream), (line, room, size, stream), stream,
          size, true)
GETS_LINE(__fgets_unlocked_chk, fgets, (char *line, size_t room, int size, FILE *stream), (line, room, size, stream),
          stream, size, false)
GETS_LINE(gets, gets, (char *line), (line), stdin, INT_MAX, true)
GETS_LINE(__gets_chk, gets, (char *line, size_t room), (line, room), stdin, INT_MAX, true)
GETS_UNTIL(getdelim)
GETS_UNTIL(__getdelim)
WITH_STREAM(ssize_t, getline, getline, (char **line, size_t *room, FILE *stream), (line, room, stream),
            if_positive(result))
PUTS_TEXT(fputs)
PUTS_TEXT(fputs_unlocked)
WRAP_ON_STREAM(int, puts, puts, (const char *text), (text), stdout, result < 0 ? 0 : strlen(text) + 1)

#define SEEKS(symbol, name) \
  WITH_STREAM(int, symbol, name, (FILE * stream, off_t to, int whence), (stream, to, whence), 0)
SEEKS(fseek, fseek)
SEEKS(fseeko, fseeko)
SEEKS(fseeko64, fseeko)
WITH_STREAM(int, fsetpos, fsetpos, (FILE * stream, const fpos_t *to), (stream, to), 0)
WITH_STREAM(int, fsetpos64, fsetpos, (FILE * stream, const fpos64_t *to), (stream, to), 0)
WITH_STREAM(int, fflush, fflush, (FILE * stream), (stream), 0)
WITH_STREAM(int, fflush_unlocked, fflush, (FILE * stream), (stream), 0)

WRAP(void, rewind, (FILE * stream)) { ON_STREAM(rewind, stream, (NEXT(rewind)(stream), 0), 0); }

/* NOLINTEND(bugprone-reserved-identifier, bugprone-macro-parentheses) */
