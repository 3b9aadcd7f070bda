/* Calls on stdio's streams. glibc's own calls beneath them never reach a wrapper, so each byte counts once. */
#include "modules/posix/io_call.h"

/* NOLINTBEGIN(bugprone-reserved-identifier): the names are glibc's */

#define OPENS(symbol, name, parameters, arguments, path) \
  WRAP_OPENING(FILE *, symbol, name, parameters, arguments, path, descriptor_of(result))
#define REOPENS(symbol)                                                                     \
  WRAP(FILE *, symbol, (const char *path, const char *mode, FILE *stream)) {                \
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
  return ON_FILE(fclose, fd, (ipm_descriptor_forget(fd), NEXT(fclose)(stream)), 0);
}

WRAP(int, pclose, (FILE * stream)) {
  ipm_descriptor_forget(descriptor_of(stream));
  return NEXT(pclose)(stream);
}

#define ON_STREAM(type, symbol, name, parameters, arguments, moved) \
  WRAP_ON_FILE(type, symbol, name, parameters, arguments, descriptor_of(stream), moved)

/* Asked for in bytes, which glibc treats alike, so that the part of an item read at the end of a file counts. */
#define READS_ITEMS(symbol, parameters, ...)                                                                  \
  WRAP(size_t, symbol, parameters) {                                                                          \
    size_t wanted;                                                                                            \
    if (__builtin_mul_overflow(size, count, &wanted)) return NEXT(symbol)(__VA_ARGS__, size, count, stream);  \
    size_t got = ON_FILE(fread, descriptor_of(stream), NEXT(symbol)(__VA_ARGS__, 1, wanted, stream), result); \
    return got == 0 ? 0 : got == wanted ? count : got / size;                                                 \
  }
READS_ITEMS(fread, (void *data, size_t size, size_t count, FILE *stream), data)
READS_ITEMS(fread_unlocked, (void *data, size_t size, size_t count, FILE *stream), data)
READS_ITEMS(__fread_chk, (void *data, size_t room, size_t size, size_t count, FILE *stream), data, room)
READS_ITEMS(__fread_unlocked_chk, (void *data, size_t room, size_t size, size_t count, FILE *stream), data, room)

#define WRITES_ITEMS(symbol)                                                                     \
  ON_STREAM(size_t, symbol, fwrite, (const void *data, size_t size, size_t count, FILE *stream), \
            (data, size, count, stream), result *size)
WRITES_ITEMS(fwrite)
WRITES_ITEMS(fwrite_unlocked)

#define GETS_CHARACTER(symbol, name) ON_STREAM(int, symbol, name, (FILE * stream), (stream), result != EOF)
#define PUTS_CHARACTER(symbol, name) \
  ON_STREAM(int, symbol, name, (int character, FILE *stream), (character, stream), result != EOF)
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
WRAP_ON_FILE(int, getchar, getchar, (void), (), descriptor_of(stdin), result != EOF)
WRAP_ON_FILE(int, getchar_unlocked, getchar, (void), (), descriptor_of(stdin), result != EOF)
WRAP_ON_FILE(int, putchar, putchar, (int character), (character), descriptor_of(stdout), result != EOF)
WRAP_ON_FILE(int, putchar_unlocked, putchar, (int character), (character), descriptor_of(stdout), result != EOF)

/* A line may hold null bytes. Unless the file ended, it reaches its newline or fills the buffer. */
static size_t line_bytes(const char *line, int size, FILE *stream) {
  if (feof_unlocked(stream)) return strlen(line);
  const char *newline = memchr(line, '\n', size - 1);
  return newline ? newline + 1 - line : size - 1;
}

#define GETS_LINE(symbol, parameters, arguments) \
  ON_STREAM(char *, symbol, fgets, parameters, arguments, result ? line_bytes(result, size, stream) : 0)
#define GETS_UNTIL(symbol)                                                                                            \
  ON_STREAM(ssize_t, symbol, getdelim, (char **line, size_t *room, int end, FILE *stream), (line, room, end, stream), \
            if_positive(result))
#define PUTS_TEXT(symbol) \
  ON_STREAM(int, symbol, fputs, (const char *text, FILE *stream), (text, stream), result < 0 ? 0 : strlen(text))
GETS_LINE(fgets, (char *line, int size, FILE *stream), (line, size, stream))
GETS_LINE(fgets_unlocked, (char *line, int size, FILE *stream), (line, size, stream))
GETS_LINE(__fgets_chk, (char *line, size_t room, int size, FILE *stream), (line, room, size, stream))
GETS_LINE(__fgets_unlocked_chk, (char *line, size_t room, int size, FILE *stream), (line, room, size, stream))
GETS_UNTIL(getdelim)
GETS_UNTIL(__getdelim)
ON_STREAM(ssize_t, getline, getline, (char **line, size_t *room, FILE *stream), (line, room, stream),
          if_positive(result))
PUTS_TEXT(fputs)
PUTS_TEXT(fputs_unlocked)
WRAP_ON_FILE(int, puts, puts, (const char *text), (text), descriptor_of(stdout), result < 0 ? 0 : strlen(text) + 1)

#define SEEKS(symbol, name) ON_STREAM(int, symbol, name, (FILE * stream, off_t to, int whence), (stream, to, whence), 0)
SEEKS(fseek, fseek)
SEEKS(fseeko, fseeko)
SEEKS(fseeko64, fseeko)
ON_STREAM(int, fsetpos, fsetpos, (FILE * stream, const fpos_t *to), (stream, to), 0)
ON_STREAM(int, fsetpos64, fsetpos, (FILE * stream, const fpos64_t *to), (stream, to), 0)
ON_STREAM(int, fflush, fflush, (FILE * stream), (stream), 0)
ON_STREAM(int, fflush_unlocked, fflush, (FILE * stream), (stream), 0)

WRAP(void, rewind, (FILE * stream)) { ON_FILE(rewind, descriptor_of(stream), (NEXT(rewind)(stream), 0), 0); }

/* NOLINTEND(bugprone-reserved-identifier) */
