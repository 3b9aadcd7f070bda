/* Calls that read or write wide characters. Their bytes are those of the text in the thread's locale: asking the stream
 * would convert its whole buffer each time, and move it if it appends. */
#include <stdlib.h>
#include <wchar.h>

#include "modules/posix/stream_call.h"
#include "modules/posix/variadic.h"

/* NOLINTBEGIN(bugprone-reserved-identifier): the names are glibc's */

/* A character that the locale lacks is written as a question mark. */
static uint64_t text_bytes(const wchar_t *text, size_t length) {
  if (MB_CUR_MAX == 1) return length;
  IPM_KEEP_ERRNO();
  uint64_t bytes = 0;
  mbstate_t state = {0};
  for (size_t at = 0; at < length; at++) {
    char room[MB_LEN_MAX];
    size_t more = wcrtomb(room, text[at], &state);
    bytes += more == (size_t)-1 ? 1 : more;
  }
  return bytes;
}

static uint64_t character_bytes(wint_t character) {
  return character == WEOF ? 0 : text_bytes(&(wchar_t){(wchar_t)character}, 1);
}
static uint64_t string_bytes(const wchar_t *text) { return text ? text_bytes(text, wcslen(text)) : 0; }

#define GETS_CHARACTER(symbol, name) \
  WRAP_ON_STREAM(wint_t, symbol, name, (FILE * stream), (stream), stream, character_bytes(result))
#define PUTS_CHARACTER(symbol, name)                                                                    \
  WRAP_ON_STREAM(wint_t, symbol, name, (wchar_t character, FILE * stream), (character, stream), stream, \
                 character_bytes(result))
#define GETS_LINE(symbol, parameters, arguments) \
  WRAP_ON_STREAM(wchar_t *, symbol, fgetws, parameters, arguments, stream, string_bytes(result))
#define PUTS_TEXT(symbol)                                                                          \
  WRAP_ON_STREAM(int, symbol, fputws, (const wchar_t *text, FILE *stream), (text, stream), stream, \
                 result < 0 ? 0 : string_bytes(text))
GETS_CHARACTER(fgetwc, fgetwc)
GETS_CHARACTER(fgetwc_unlocked, fgetwc)
GETS_CHARACTER(getwc, getwc)
GETS_CHARACTER(getwc_unlocked, getwc)
PUTS_CHARACTER(fputwc, fputwc)
PUTS_CHARACTER(fputwc_unlocked, fputwc)
PUTS_CHARACTER(putwc, putwc)
PUTS_CHARACTER(putwc_unlocked, putwc)
WRAP_ON_STREAM(wint_t, getwchar, getwchar, (void), (), stdin, character_bytes(result))
WRAP_ON_STREAM(wint_t, getwchar_unlocked, getwchar, (void), (), stdin, character_bytes(result))
WRAP_ON_STREAM(wint_t, putwchar, putwchar, (wchar_t character), (character), stdout, character_bytes(result))
WRAP_ON_STREAM(wint_t, putwchar_unlocked, putwchar, (wchar_t character), (character), stdout, character_bytes(result))
WRAP_PUTTING_BACK(wint_t, ungetwc, character_bytes(result))
GETS_LINE(fgetws, (wchar_t * line, int size, FILE *stream), (line, size, stream))
GETS_LINE(fgetws_unlocked, (wchar_t * line, int size, FILE *stream), (line, size, stream))
GETS_LINE(__fgetws_chk, (wchar_t * line, size_t room, int size, FILE *stream), (line, room, size, stream))
GETS_LINE(__fgetws_unlocked_chk, (wchar_t * line, size_t room, int size, FILE *stream), (line, room, size, stream))
PUTS_TEXT(fputws)
PUTS_TEXT(fputws_unlocked)

/* wprintf tells only how many characters it wrote, so where those differ in size they are made once more. */
static uint64_t printed_bytes(int characters, const wchar_t *format, va_list rest) {
  if (characters <= 0 || MB_CUR_MAX == 1) return if_positive(characters);
  IPM_KEEP_ERRNO();
  wchar_t *text = malloc((characters + 1UL) * sizeof *text);
  bool is_made = text && vswprintf(text, characters + 1UL, format, rest) == characters;
  uint64_t bytes = is_made ? text_bytes(text, characters) : (uint64_t)characters;
  free(text);
  return bytes;
}

#define PRINTING(name, stream, real_call)                                                                            \
  __extension__({                                                                                                    \
    va_list again;                                                                                                   \
    va_copy(again, rest);                                                                                            \
    int characters = FOLLOWING_STREAM(name, stream, IPM_PLAIN_USE, real_call, printed_bytes(result, format, again)); \
    va_end(again);                                                                                                   \
    characters;                                                                                                      \
  })

PAIR(PRINTING, stream, vfwprintf, vfwprintf, fwprintf, fwprintf, (FILE * stream, const wchar_t *format),
     (stream, format))
PAIR(PRINTING, stream, __vfwprintf_chk, vfwprintf, __fwprintf_chk, fwprintf,
     (FILE * stream, int level, const wchar_t *format), (stream, level, format))
PAIR(PRINTING, stdout, vwprintf, vwprintf, wprintf, wprintf, (const wchar_t *format), (format))
PAIR(PRINTING, stdout, __vwprintf_chk, vwprintf, __wprintf_chk, wprintf, (int level, const wchar_t *format),
     (level, format))

/* NOLINTEND(bugprone-reserved-identifier) */
