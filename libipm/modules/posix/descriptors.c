#include "modules/posix/descriptors.h"

#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"
#include "runtime/modules.h"
#include "store/file_names.h"

enum { BLOCK_DESCRIPTORS = 1 << 18 };

struct ipm_descriptor ipm_low_descriptors[IPM_LOW_DESCRIPTORS];
_Atomic uint16_t ipm_low_file_ids[IPM_LOW_DESCRIPTORS];
static struct ipm_descriptor *_Atomic blocks[INT_MAX / BLOCK_DESCRIPTORS + 1];
static _Atomic unsigned cached_below;

struct ipm_descriptor *ipm_high_descriptor(int fd) {
  struct ipm_descriptor *block = fd < 0 ? NULL : blocks[fd / BLOCK_DESCRIPTORS];
  return block ? &block[fd % BLOCK_DESCRIPTORS] : NULL;
}

static void add_block(int at) {
  IPM_LOCKED();
  if (!blocks[at]) blocks[at] = ipm_pages(BLOCK_DESCRIPTORS * sizeof(struct ipm_descriptor));
}

static void set_file(int fd, uint16_t file) {
  ipm_descriptor(fd)->file = file;
  if (fd < IPM_LOW_DESCRIPTORS) ipm_low_file_ids[fd] = ipm_is_file_id(file) ? file : 0;
}

static uint16_t cache(int fd, uint16_t file) {
  if (!ipm_descriptor(fd)) add_block(fd / BLOCK_DESCRIPTORS);
  if (!ipm_descriptor(fd)) return file;
  for (unsigned below = cached_below; below <= (unsigned)fd;)
    atomic_compare_exchange_weak(&cached_below, &below, fd + 1U);
  set_file(fd, file);
  return file;
}

void ipm_descriptors_visit(unsigned first, unsigned last, void (*visit)(int fd)) {
  for (unsigned fd = first, end = cached_below; fd < end && fd <= last; fd++) {
    struct ipm_descriptor *descriptor = ipm_descriptor((int)fd);
    if (!descriptor)
      fd |= BLOCK_DESCRIPTORS - 1;
    else if (descriptor->file != IPM_FD_UNSEEN)
      visit((int)fd);
  }
}

static void forget(int fd) {
  struct ipm_descriptor *descriptor = ipm_descriptor(fd);
  descriptor->settled_file = descriptor->plain_calls = descriptor->put_back = 0;
  descriptor->mark = 0;
  set_file(fd, IPM_FD_UNSEEN);
}

void ipm_descriptors_forget(unsigned first, unsigned last) { ipm_descriptors_visit(first, last, forget); }

static pid_t rank_pid;

static void note_pid(void) { rank_pid = getpid(); }

IPM_MODULE(.on[IPM_START] = note_pid);

bool ipm_is_the_rank(void) { return getpid() == rank_pid; }

/* IPM_FD_UNSEEN if it is not open. */
static uint16_t inspect(int fd) {
  IPM_KEEP_ERRNO();
  struct stat status;
  if (fstat(fd, &status) != 0) return IPM_FD_UNSEEN;
  return S_ISREG(status.st_mode) ? IPM_FD_UNNAMED : IPM_FD_NO_FILE;
}

static uint16_t cached_or_inspected(int fd) {
  if (fd < 0) return IPM_FD_NO_FILE;
  const struct ipm_descriptor *descriptor = ipm_descriptor(fd);
  uint16_t file = descriptor ? descriptor->file : IPM_FD_UNSEEN;
  if (file != IPM_FD_UNSEEN) return file;
  file = inspect(fd);
  return file != IPM_FD_UNSEEN && ipm_is_the_rank() ? cache(fd, file) : IPM_FD_NO_FILE;
}

bool ipm_descriptor_may_be_file(int fd) { return cached_or_inspected(fd) != IPM_FD_NO_FILE; }

bool ipm_path_is_special(const char *path) {
  static const char prefixes[][8] = {"/proc/", "/sys/", "/dev/", "/memfd:"};
  for (size_t at = 0; at < IPM_LENGTH(prefixes); at++)
    if (strncmp(path, prefixes[at], strlen(prefixes[at])) == 0) return true;
  return false;
}

static uint16_t name(int fd, struct ipm_thread *thread) {
  static const char folder[] = "/proc/self/fd/";
  IPM_KEEP_ERRNO();
  char link[32] = "", *start = link + sizeof link - 1; /* no snprintf: this may be a signal handler */
  for (int rest = fd; rest || !*start; rest /= 10) *--start = (char)('0' + rest % 10);
  start = memcpy(start - strlen(folder), folder, sizeof folder - 1);

  ssize_t length = readlink(start, thread->path, sizeof thread->path - 1);
  thread->path[length < 0 ? 0 : length] = '\0';
  if (ipm_path_is_special(thread->path)) return IPM_FD_NO_FILE;
  uint32_t file = ipm_file_with_path(length < 0 ? "(unknown)" : thread->path);
  return file ? file : IPM_FD_NAMELESS;
}

uint16_t ipm_descriptor_file(int fd, struct ipm_thread *thread) {
  uint16_t file = cached_or_inspected(fd);
  return file == IPM_FD_UNNAMED ? cache(fd, name(fd, thread)) : file;
}

uint16_t ipm_opened_descriptor_file(int fd, struct ipm_thread *thread) {
  return cache(fd, ipm_own_descriptor_file(fd, thread));
}

uint16_t ipm_own_descriptor_file(int fd, struct ipm_thread *thread) {
  return inspect(fd) == IPM_FD_UNNAMED ? name(fd, thread) : IPM_FD_NO_FILE;
}
