#include "modules/posix/scanned.h"

#include "modules/posix/io_call.h"

/* NOLINTBEGIN(bugprone-reserved-identifier): the names are glibc's */

/* Unlike pthread_cleanup_push, these also serve a longjmp out of the call. scanf frees the stream's lock by them. */
void _pthread_cleanup_push(struct _pthread_cleanup_buffer *buffer, void (*routine)(void *), void *argument);
void _pthread_cleanup_pop(struct _pthread_cleanup_buffer *buffer, int execute);

/* NOLINTEND(bugprone-reserved-identifier) */

enum { GLIBC_CALLER_LOCKS = 0x8000 };

static bool is_blank(char character) { return character == ' ' || (character >= '\t' && character <= '\r'); }

static bool is_modifier(char character) {
  return (character >= '0' && character <= '9') || character == '*' || character == '$' || character == 'l' ||
         character == 'h' || character == 'L' || character == 'q' || character == 'j' || character == 'z' ||
         character == 't' || character == 'm';
}

/* The most words whose start a format can pass: one for each conversion and each blank. SIZE_MAX if a conversion can
 * take several blanks and words: a set, many characters, or digits in the locale's groups. */
static size_t most_words(const char *format) {
  size_t words = 0;
  for (const char *at = format; *at; at++) {
    words += *at == '%' || is_blank(*at);
    if (*at != '%') continue;
    const char *start = ++at;
    while (is_modifier(*at)) at++;
    bool is_bare = at == start || (at == start + 1 && *start == '*');
    if (!*at || *at == '[' || *at == '\'' || *at == 'I' || (!is_bare && (*at == 'c' || *at == 'C'))) return SIZE_MAX;
    if (*at == 'a' && at[1] == '[') return SIZE_MAX; /* the old spelling of %m[ */
  }
  return words;
}

/* Then the buffer is not filled again, and its pointer moves as the position does. */
static bool ends_in_buffer(const FILE *stream, const char *format) {
  size_t words = format && stream->_mode < 0 ? most_words(format) : SIZE_MAX;
  if (words == SIZE_MAX) return false;
  bool follows_blank = false;
  for (const char *at = stream->_IO_read_ptr; at < stream->_IO_read_end; at++) {
    if (follows_blank && *at > ' ' && *at <= '~' && words-- == 0) return true;
    follows_blank = is_blank(*at);
  }
  return false;
}

/* ftello is a system call, unless the program has ever moved the stream. */
static off_t position_of(const struct ipm_scan *scan) {
  if (scan->is_in_buffer) return scan->stream->_IO_read_ptr - scan->stream->_IO_read_base;
  IPM_KEEP_ERRNO();
  return ftello(scan->stream);
}

static void unlock(void *stream) { funlockfile(stream); }

void ipm_scan_begin(struct ipm_scan *scan, FILE *stream, const char *format) {
  scan->stream = ipm_state() == IPM_RECORDING && ipm_descriptor_may_be_file(descriptor_of(stream)) ? stream : NULL;
  if (!scan->stream) return;
  /* The real call takes this lock too. Holding it a little longer keeps other threads' bytes out of the count. */
  scan->is_locked = !(stream->_flags & GLIBC_CALLER_LOCKS);
  if (scan->is_locked) {
    flockfile(stream);
    _pthread_cleanup_push(&scan->cleanup, unlock, stream);
  }
  scan->is_in_buffer = ends_in_buffer(stream, format);
  scan->position = position_of(scan);
}

off_t ipm_scan_end(struct ipm_scan *scan) {
  if (!scan->stream) return 0;
  off_t bytes = position_of(scan) - scan->position;
  if (scan->is_locked) _pthread_cleanup_pop(&scan->cleanup, true);
  return bytes;
}
