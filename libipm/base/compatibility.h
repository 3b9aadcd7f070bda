/* What GCC 8.5, glibc 2.17 and the headers of Linux 3.10 lack. modules/posix/newer.h has the calls that are wrapped. */
#pragma once

#include <fcntl.h>
#include <stdbool.h>
#include <stddef.h>
#include <sys/syscall.h>
#include <unistd.h>

/* A kernel without these locks refuses them. */
#ifndef F_OFD_GETLK
#define F_OFD_GETLK 36
#define F_OFD_SETLK 37
#endif

#ifndef O_TMPFILE
#define O_TMPFILE (020000000 | O_DIRECTORY)
#endif

#if !defined(SYS_getrandom) && defined(__x86_64__)
#define SYS_getrandom 318
#elif !defined(SYS_getrandom) && defined(__aarch64__)
#define SYS_getrandom 278
#endif

/* Never waits. False if the kernel has none to give. */
static inline bool ipm_random_bytes(void *bytes, size_t count) {
  enum { WITHOUT_BLOCKING = 1 };
  return syscall(SYS_getrandom, bytes, count, WITHOUT_BLOCKING) == (long)count;
}
