/* Preloaded, it refuses IPM, and no one else, every allocation after the first GRANTED, and leaves the file "refused".
 */
#include <dlfcn.h>
#include <errno.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

void *__libc_malloc(size_t bytes);
void *__libc_calloc(size_t count, size_t bytes);

static bool refuses(const void *caller) {
  static _Atomic long requests;
  const char *granted = getenv("GRANTED");
  Dl_info place;
  if (!granted || !dladdr(caller, &place) || !strstr(place.dli_fname, "/libipm") || requests++ < atol(granted))
    return false;
  mknod("refused", S_IFREG | 0666, 0);
  errno = ENOMEM;
  return true;
}

void *malloc(size_t bytes) { return refuses(__builtin_return_address(0)) ? NULL : __libc_malloc(bytes); }

void *calloc(size_t count, size_t bytes) {
  return refuses(__builtin_return_address(0)) ? NULL : __libc_calloc(count, bytes);
}

void *mmap(void *at, size_t bytes, int protection, int flags, int fd, off_t offset) {
  if (refuses(__builtin_return_address(0))) return MAP_FAILED;
  return (void *)syscall(SYS_mmap, at, bytes, protection, flags, fd, offset);
}
