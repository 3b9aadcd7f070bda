/* Compiler hints and a few small helpers that all of the library uses. */
#pragma once

#include <errno.h>
#include <stdbool.h>
#include <string.h>

enum { IPM_LARGEST_PAGE = 64 << 10 };

/* Seen by the program or by a backend. A preloaded name hides the program's own, so each is long and specific. */
#define IPM_EXPORT __attribute__((visibility("default")))
/* A slow path of a wrapper. The compiler need keep nothing ready for an exception from it. */
#define IPM_SLOW_PATH __attribute__((nothrow))
/* Only for speed. Without optimisation it gains none, and makes the wrappers five times as slow to compile. */
#ifdef __OPTIMIZE__
#define IPM_INLINE static inline __attribute__((always_inline))
#else
#define IPM_INLINE static inline
#endif
#define IPM_THREAD_LOCAL __thread __attribute__((tls_model("initial-exec")))
#define IPM_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define IPM_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define IPM_ASSUME(condition) ((condition) ? (void)0 : __builtin_unreachable())
#define IPM_LENGTH(array) (sizeof(array) / sizeof *(array))

static inline void ipm_restore_errno(const int *saved) { errno = *saved; }

/* The program sees the errno that it had when this block began. */
#define IPM_KEEP_ERRNO() __attribute__((cleanup(ipm_restore_errno), unused)) const int saved_errno = errno

static inline bool ipm_fail_with(int error) {
  errno = error;
  return false;
}

static inline int ipm_ascending_ints(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }

/* Copies as much as fits, and terminates it. */
static inline void ipm_copy_text(char *to, size_t room, const char *from) {
  size_t length = strnlen(from, room - 1);
  memcpy(to, from, length);
  to[length] = '\0';
}

/* Not toupper, which follows the program's locale. */
static inline void ipm_to_capitals(char *text) {
  for (; *text; text++)
    if (*text >= 'a' && *text <= 'z') *text += 'A' - 'a';
}
