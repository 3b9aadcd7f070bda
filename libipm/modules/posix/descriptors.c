#include "modules/posix/descriptors.h"

#include <sys/stat.h>
#include <unistd.h>

#include "runtime/modules.h"
#include "store/file_names.h"

_Atomic uint16_t ipm_descriptors[IPM_CACHED_DESCRIPTORS];
static _Atomic unsigned cached_below;

static uint16_t cache(int fd, uint16_t value) {
  if (fd >= IPM_CACHED_DESCRIPTORS) return value;
  for (unsigned below = cached_below; below <= (unsigned)fd;)
    atomic_compare_exchange_weak(&cached_below, &below, fd + 1);
  ipm_descriptors[fd] = value;
  return value;
}

void ipm_descriptors_forget(unsigned first, unsigned last) {
  for (unsigned fd = first, end = cached_below; fd < end && fd <= last; fd++)
    atomic_store_explicit(&ipm_descriptors[fd], IPM_FD_UNSEEN, memory_order_relaxed);
}

static pid_t rank_pid;

static void note_pid(void) { rank_pid = getpid(); }

IPM_MODULE(.on[IPM_START] = note_pid);

bool ipm_is_the_rank(void) { return getpid() == rank_pid; }

uint16_t ipm_descriptor_inspect(int fd) {
  IPM_KEEP_ERRNO();
  struct stat status;
  if (!ipm_is_the_rank() || fstat(fd, &status) != 0) return IPM_FD_NO_FILE;
  return cache(fd, S_ISREG(status.st_mode) ? IPM_FD_UNNAMED : IPM_FD_NO_FILE);
}

bool ipm_path_is_special(const char *path) {
  static const char prefixes[][8] = {"/proc/", "/sys/", "/dev/", "/memfd:"};
  for (size_t at = 0; at < IPM_LENGTH(prefixes); at++)
    if (strncmp(path, prefixes[at], strlen(prefixes[at])) == 0) return true;
  return false;
}

uint16_t ipm_descriptor_name(int fd, struct ipm_thread *thread) {
  static const char folder[] = "/proc/self/fd/";
  IPM_KEEP_ERRNO();
  char link[32] = "", *start = link + sizeof link - 1; /* no snprintf: this may be a signal handler */
  for (int rest = fd; rest || !*start; rest /= 10) *--start = (char)('0' + rest % 10);
  start = memcpy(start - strlen(folder), folder, sizeof folder - 1);

  ssize_t length = readlink(start, thread->path, sizeof thread->path - 1);
  thread->path[length < 0 ? 0 : length] = '\0';
  if (ipm_path_is_special(thread->path)) return cache(fd, IPM_FD_NO_FILE);
  uint32_t file = ipm_file_with_path(length < 0 ? "(unknown)" : thread->path);
  return file ? cache(fd, file) : 0;
}
