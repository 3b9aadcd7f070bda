/* Calls on descriptors. */
#include <dirent.h>
#include <fcntl.h>
#include <stdarg.h>
#include <sys/uio.h>
#include <unistd.h>

#include "base/compatibility.h"
#include "launcher/launcher.h"
#include "modules/posix/io_call.h"
#include "modules/posix/newer.h"

/* NOLINTBEGIN(bugprone-reserved-identifier): the names are glibc's */

#define MODE_AFTER(flags)                                                                            \
  __extension__({                                                                                    \
    va_list rest;                                                                                    \
    va_start(rest, flags);                                                                           \
    mode_t given = ((flags)&O_CREAT) || ((flags)&O_TMPFILE) == O_TMPFILE ? va_arg(rest, mode_t) : 0; \
    va_end(rest);                                                                                    \
    given;                                                                                           \
  })

#define OPEN(symbol) \
  WRAP_OPENING(int, symbol, open, (const char *path, int flags, ...), (path, flags, MODE_AFTER(flags)), path, result)
#define OPENAT(symbol)                                                                                                \
  WRAP_OPENING(int, symbol, openat, (int at, const char *path, int flags, ...), (at, path, flags, MODE_AFTER(flags)), \
               path, result)
OPEN(open)
OPEN(open64)
OPENAT(openat)
OPENAT(openat64)
WRAP_OPENING(int, __open_2, open, (const char *path, int flags), (path, flags), path, result)
WRAP_OPENING(int, __open64_2, open, (const char *path, int flags), (path, flags), path, result)
WRAP_OPENING(int, __openat_2, openat, (int at, const char *path, int flags), (at, path, flags), path, result)
WRAP_OPENING(int, __openat64_2, openat, (int at, const char *path, int flags), (at, path, flags), path, result)
WRAP_OPENING(int, creat, creat, (const char *path, mode_t mode), (path, mode), path, result)
WRAP_OPENING(int, creat64, creat, (const char *path, mode_t mode), (path, mode), path, result)
WRAP_OPENING(int, mkstemp, mkstemp, (char *path), (path), path, result)
WRAP_OPENING(int, mkstemp64, mkstemp, (char *path), (path), path, result)
WRAP_OPENING(int, mkostemp, mkostemp, (char *path, int flags), (path, flags), path, result)
WRAP_OPENING(int, mkostemp64, mkostemp, (char *path, int flags), (path, flags), path, result)
WRAP_OPENING(int, mkstemps, mkstemps, (char *path, int suffix), (path, suffix), path, result)
WRAP_OPENING(int, mkstemps64, mkstemps, (char *path, int suffix), (path, suffix), path, result)
WRAP_OPENING(int, mkostemps, mkostemps, (char *path, int suffix, int flags), (path, suffix, flags), path, result)
WRAP_OPENING(int, mkostemps64, mkostemps, (char *path, int suffix, int flags), (path, suffix, flags), path, result)

#define MOVES(symbol, name, parameters, arguments) \
  WRAP_ON_FILE(ssize_t, symbol, name, parameters, arguments, fd, if_positive(result))
#define POSITIONED(symbol, name) MOVES(symbol, name, (int fd, void *data, size_t size, off_t at), (fd, data, size, at))
#define POSITIONED_CHECKED(symbol) \
  MOVES(symbol, pread, (int fd, void *data, size_t size, off_t at, size_t room), (fd, data, size, at, room))
#define VECTOR_AT(symbol, name) \
  MOVES(symbol, name, (int fd, const struct iovec *parts, int count, off_t at), (fd, parts, count, at))
#define VECTOR_WITH_FLAGS(symbol, name)                                                                  \
  WRAP_SINCE(26, ssize_t, symbol, (int fd, const struct iovec *parts, int count, off_t at, int flags)) { \
    return ON_FILE(name, fd, CALL_IF_ANY(symbol, fd, parts, count, at, flags), if_positive(result));     \
  }
MOVES(read, read, (int fd, void *data, size_t size), (fd, data, size))
MOVES(__read_chk, read, (int fd, void *data, size_t size, size_t room), (fd, data, size, room))
WRAP(ssize_t, write, (int fd, const void *data, size_t size)) {
  if (IPM_UNLIKELY(ipm_thread_is_starting_mpi)) ipm_launcher_sees_write(fd, data, size);
  return ON_FILE(write, fd, NEXT(write)(fd, data, size), if_positive(result));
}

MOVES(readv, readv, (int fd, const struct iovec *parts, int count), (fd, parts, count))
MOVES(writev, writev, (int fd, const struct iovec *parts, int count), (fd, parts, count))
POSITIONED(pread, pread)
POSITIONED(pread64, pread)
POSITIONED(pwrite, pwrite)
POSITIONED(pwrite64, pwrite)
POSITIONED_CHECKED(__pread_chk)
POSITIONED_CHECKED(__pread64_chk)
VECTOR_AT(preadv, preadv)
VECTOR_AT(preadv64, preadv)
VECTOR_AT(pwritev, pwritev)
VECTOR_AT(pwritev64, pwritev)
VECTOR_WITH_FLAGS(preadv2, preadv2)
VECTOR_WITH_FLAGS(preadv64v2, preadv2)
VECTOR_WITH_FLAGS(pwritev2, pwritev2)
VECTOR_WITH_FLAGS(pwritev64v2, pwritev2)

WRAP_ON_FILE(off_t, lseek, lseek, (int fd, off_t offset, int whence), (fd, offset, whence), fd, 0)
WRAP_ON_FILE(off_t, lseek64, lseek, (int fd, off_t offset, int whence), (fd, offset, whence), fd, 0)
#define RESERVES(symbol) \
  WRAP_ON_FILE(int, symbol, posix_fallocate, (int fd, off_t from, off_t size), (fd, from, size), fd, 0)
#define ALLOCATES(symbol) \
  WRAP_ON_FILE(int, symbol, fallocate, (int fd, int mode, off_t from, off_t size), (fd, mode, from, size), fd, 0)
RESERVES(posix_fallocate)
RESERVES(posix_fallocate64)
ALLOCATES(fallocate)
ALLOCATES(fallocate64)
WRAP_ON_FILE(int, ftruncate, ftruncate, (int fd, off_t size), (fd, size), fd, 0)
WRAP_ON_FILE(int, ftruncate64, ftruncate, (int fd, off_t size), (fd, size), fd, 0)
WRAP_ON_FILE(int, fsync, fsync, (int fd), (fd), fd, 0)
WRAP_ON_FILE(int, fdatasync, fdatasync, (int fd), (fd), fd, 0)
WRAP_ON_FILE(int, syncfs, syncfs, (int fd), (fd), fd, 0)
WRAP_ON_FILE(int, sync_file_range, sync_file_range, (int fd, off_t from, off_t size, unsigned flags),
             (fd, from, size, flags), fd, 0)

/* NOLINTEND(bugprone-reserved-identifier) */

/* Forgotten first, since another thread may get the number as soon as it is free. */
WRAP(int, close, (int fd)) {
  int counted = ipm_state() == IPM_RECORDING && ipm_is_the_rank() ? fd : -1;
  return ON_FILE(close, counted, (ipm_descriptor_forget(fd), NEXT(close)(fd)), 0);
}

/* These do not count, but end what a descriptor stood for. */

WRAP(int, dup2, (int from, int to)) {
  int result = NEXT(dup2)(from, to);
  ipm_descriptor_forget(to);
  return result;
}

WRAP(int, dup3, (int from, int to, int flags)) {
  int result = NEXT(dup3)(from, to, flags);
  ipm_descriptor_forget(to);
  return result;
}

WRAP(int, closedir, (DIR * listing)) {
  if (listing) ipm_descriptor_forget(dirfd(listing));
  return NEXT(closedir)(listing);
}

WRAP_SINCE(34, int, close_range, (unsigned first, unsigned last, int flags)) {
  ipm_descriptors_forget(first, last);
  return CALL_IF_ANY(close_range, first, last, flags);
}

/* This one cannot fail. */
WRAP_SINCE(34, void, closefrom, (int first)) {
  int lowest = first > 0 ? first : 0;
  ipm_descriptors_forget(lowest, UINT_MAX);
  if (NEXT(closefrom))
    NEXT(closefrom)(first);
  else
    for (int fd = lowest, end = getdtablesize(); fd < end; fd++) NEXT(close)(fd);
}
