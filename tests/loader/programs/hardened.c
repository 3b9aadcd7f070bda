/* Stands in for a system on which no page of libmpi may become writable. */
#include <dlfcn.h>
#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

int mprotect(void *start, size_t bytes, int protection) {
  Dl_info place;
  if (!dladdr(start, &place) || !strstr(place.dli_fname, "/libmpi"))
    return (int)syscall(SYS_mprotect, start, bytes, protection);
  errno = EACCES;
  return -1;
}
