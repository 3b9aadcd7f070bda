#include "store/spool.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/paths.h"
#include "store/store.h"

static struct {
  char path[PATH_MAX];
  ino_t inode;
  size_t bytes; /* 0 once the file no longer grows with the store */
  bool mapped, made_folder;
} spool;

/* Bare system calls: the library's own are wrapped, and would act on a thread's cancellation under the lock. */
static int open_file(int flags) {
  return (int)syscall(SYS_openat, AT_FDCWD, spool.path, O_RDWR | O_CLOEXEC | O_NOFOLLOW | flags, 0666);
}
static void close_file(int fd) { syscall(SYS_close, fd); }

static size_t with_headroom(size_t bytes) {
  size_t wanted = ((bytes + bytes / 4) / IPM_SPOOL_STEP + 1) * IPM_SPOOL_STEP;
  return wanted < ipm_store_capacity() ? wanted : ipm_store_capacity();
}

static int allocate(int fd, size_t from, size_t to) {
  return ipm_file_may_reach(to) ? posix_fallocate(fd, (off_t)from, (off_t)(to - from)) : EFBIG;
}

static int move_store_into(int fd) {
  size_t used = ipm_get(&ipm_this_rank->used_bytes), bytes = with_headroom(used), capacity = ipm_store_capacity();
  struct stat file;
  if (fstat(fd, &file) != 0) return errno;
  flock(fd, LOCK_EX | LOCK_NB);
  int error = allocate(fd, 0, bytes);
  if (error) return error;
  void *shared = mmap(NULL, capacity, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
  if (shared == MAP_FAILED) return errno;
  madvise(shared, capacity, MADV_RANDOM); /* no reading ahead into pages that nothing needs */
  ipm_this_rank->spool_stops_at = 0;
  memcpy(shared, ipm_this_rank, used);
  /* Not mremap(): UCX, under MPICH, replaces it with one that drops the target address. */
  if (syscall(SYS_mremap, shared, capacity, capacity, MREMAP_MAYMOVE | MREMAP_FIXED, ipm_this_rank) == -1) {
    error = errno;
    munmap(shared, capacity);
    return error;
  }
  spool.inode = file.st_ino;
  spool.bytes = bytes;
  spool.mapped = true;
  return 0;
}

static int create_in(const char *folder) {
  int length = snprintf(spool.path, sizeof spool.path, "%s/" IPM_SPOOL_PREFIX "%s.%d" IPM_SPOOL_SUFFIX, folder,
                        ipm_this_rank->job.cookie, ipm_this_rank->rank);
  if (length >= (int)sizeof spool.path) return errno = ENAMETOOLONG, -1;
  /* A job that ends may remove the folder just as this one has found it. */
  int fd = open_file(O_CREAT | O_EXCL);
  for (int try = 0; try < 3 && fd < 0 && errno == ENOENT && ipm_make_folders(folder); try++) {
    spool.made_folder = true;
    fd = open_file(O_CREAT | O_EXCL);
  }
  return fd;
}

int ipm_spool_attach(const char *folder) {
  IPM_LOCKED();
  int fd = create_in(folder), error = fd < 0 ? errno : move_store_into(fd);
  if (fd >= 0) close_file(fd);
  if (fd >= 0 && error) unlink(spool.path);
  if (error) spool.path[0] = '\0';
  return error;
}

static bool grow_file(size_t bytes) {
  int fd = open_file(0);
  if (fd < 0) return false;
  struct stat file;
  bool grown = fstat(fd, &file) == 0 && file.st_ino == spool.inode && allocate(fd, spool.bytes, bytes) == 0;
  close_file(fd);
  if (grown) spool.bytes = bytes;
  return grown;
}

bool ipm_spool_make_room(size_t bytes) {
  if (!spool.bytes || bytes <= spool.bytes || grow_file(with_headroom(bytes))) return true;
  char *rest = (char *)ipm_this_rank + spool.bytes;
  size_t length = ipm_store_capacity() - spool.bytes;
  int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED;
  if (mmap(rest, length, PROT_READ | PROT_WRITE, flags, -1, 0) == MAP_FAILED) return false;
  madvise(rest, length, MADV_NOHUGEPAGE);
  ipm_this_rank->spool_stops_at = ipm_get(&ipm_this_rank->used_bytes);
  spool.bytes = 0;
  return true;
}

void ipm_spool_remove(void) {
  IPM_LOCKED();
  if (!spool.path[0]) return;
  unlink(spool.path);
  *strrchr(spool.path, '/') = '\0';
  if (spool.made_folder) rmdir(spool.path);
  spool.path[0] = '\0';
}

bool ipm_spool_is_mapped(void) { return spool.mapped; }

void ipm_spool_forget(void) { memset(&spool, 0, sizeof spool); }
