#include "modules/posix/taken.h"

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
static bool scan_ends_in_buffer(const FILE *stream, const char *format) {
  size_t words = format && stream->_mode < 0 ? most_words(format) : SIZE_MAX;
  if (words == SIZE_MAX) return false;
  bool follows_blank = false;
  for (const char *at = stream->_IO_read_ptr; at < stream->_IO_read_end; at++) {
    if (follows_blank && *at > ' ' && *at <= '~' && words-- == 0) return true;
    follows_blank = is_blank(*at);
  }
  return false;
}

static bool line_ends_in_buffer(const FILE *stream, int size) {
  ptrdiff_t unread = stream->_IO_read_end - stream->_IO_read_ptr;
  return stream->_mode < 0 && unread > 0 && (unread >= size || memchr(stream->_IO_read_ptr, '\n', unread));
}

/* ftello is a system call, unless the program has ever moved the stream. */
static off_t position_of(const struct ipm_taking *taking) {
  if (taking->is_in_buffer) return taking->stream->_IO_read_ptr - taking->stream->_IO_read_base;
  IPM_KEEP_ERRNO();
  return ftello(taking->stream);
}

static void unlock(void *stream) { funlockfile(stream); }

/* The real call takes the stream's lock too. Holding it a little longer keeps other threads' bytes out of the count. */
static bool begin(struct ipm_taking *taking, FILE *stream, bool locks) {
  taking->stream = ipm_state() == IPM_RECORDING && ipm_descriptor_may_be_file(descriptor_of(stream)) ? stream : NULL;
  taking->is_locked = taking->stream && locks && !(stream->_flags & GLIBC_CALLER_LOCKS);
  if (taking->is_locked) {
    flockfile(stream);
    _pthread_cleanup_push(&taking->cleanup, unlock, stream);
  }
  return taking->stream;
}

void ipm_taking_begin_scan(struct ipm_taking *taking, FILE *stream, const char *format) {
  if (!begin(taking, stream, true)) return;
  taking->is_in_buffer = scan_ends_in_buffer(stream, format);
  taking->position = position_of(taking);
}

void ipm_taking_begin_line(struct ipm_taking *taking, FILE *stream, int size, bool locks) {
  if (!begin(taking, stream, locks)) return;
  taking->is_in_buffer = line_ends_in_buffer(stream, size);
  taking->position = position_of(taking);
}

off_t ipm_taking_end(struct ipm_taking *taking) {
  off_t bytes = taking->stream ? position_of(taking) - taking->position : 0;
  if (taking->is_locked) _pthread_cleanup_pop(&taking->cleanup, true);
  return bytes;
}
