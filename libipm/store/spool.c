#include "store/spool.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/lock.h"
#include "base/memory.h"
#include "base/paths.h"
#include "base/privacy.h"

static struct {
  struct ipm_store_header *store; /* NULL until a file is mapped there */
  size_t capacity;
  size_t bytes; /* 0 once the file no longer grows with the store */
  char folder[PATH_MAX], path[PATH_MAX];
  ino_t inode;
  bool made_folder;
} spool;

/* Bare system calls: the library's own are wrapped, and would act on a thread's cancellation under the lock. */
static int open_file(int flags) {
  return (int)syscall(SYS_openat, AT_FDCWD, spool.path, O_RDWR | O_CLOEXEC | O_NOFOLLOW | flags, IPM_OWNERS_MODE);
}
static void close_file(int fd) { syscall(SYS_close, fd); }
static void remove_file(void) { syscall(SYS_unlinkat, AT_FDCWD, spool.path, 0); }

/* Not mremap(): UCX, under MPICH, replaces it with one that drops the target address. */
static bool move_pages(void *pages, void *store) {
  return syscall(SYS_mremap, pages, spool.capacity, spool.capacity, MREMAP_MAYMOVE | MREMAP_FIXED, store) != -1;
}

static size_t with_headroom(size_t bytes) {
  size_t wanted = ((bytes + bytes / 4) / IPM_SPOOL_STEP + 1) * IPM_SPOOL_STEP;
  return wanted < spool.capacity ? wanted : spool.capacity;
}

/* Where the file system cannot allocate, writing the last byte of each block does. */
static int allocate(int fd, size_t from, size_t to) {
  enum { BLOCK_BYTES = 4096 };
  if (!ipm_file_may_reach(to)) return EFBIG;
  if (syscall(SYS_fallocate, fd, 0, from, to - from) == 0) return 0;
  if (errno != EOPNOTSUPP) return errno;
  for (size_t end = from + BLOCK_BYTES; end <= to; end += BLOCK_BYTES)
    if (syscall(SYS_pwrite64, fd, "", 1, end - 1) < 0) return errno;
  return 0;
}

static int move_store_into(int fd, struct ipm_store_header *store) {
  size_t used = ipm_get(&store->used_bytes), bytes = with_headroom(used);
  struct stat file;
  if (fstat(fd, &file) != 0) return errno;
  flock(fd, LOCK_EX | LOCK_NB);
  int error = allocate(fd, 0, bytes);
  if (error) return error;
  void *shared = mmap(NULL, spool.capacity, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
  if (shared == MAP_FAILED) return errno;
  madvise(shared, spool.capacity, MADV_RANDOM); /* no reading ahead into pages that nothing needs */
  store->spool_stops_at = 0;
  memcpy(shared, store, used);
  if (!move_pages(shared, store)) {
    error = errno;
    munmap(shared, spool.capacity);
    return error;
  }
  spool.store = store;
  spool.inode = file.st_ino;
  spool.bytes = bytes;
  return 0;
}

static bool name_file(char path[PATH_MAX], const struct ipm_rank *rank) {
  return snprintf(path, PATH_MAX, "%s/" IPM_SPOOL_NAME, spool.folder, rank->job.cookie, rank->rank) < PATH_MAX;
}

/* A job that ends may remove the folder just as this one has found it. */
static int create_file(void) {
  int fd = open_file(O_CREAT | O_EXCL);
  for (int try = 0; try < 3 && fd < 0 && errno == ENOENT && ipm_make_folders(spool.folder); try++) {
    spool.made_folder = true;
    fd = open_file(O_CREAT | O_EXCL);
  }
  if (fd >= 0) ipm_open_to_group_if_set(fd);
  return fd;
}

int ipm_spool_attach(const char *folder, struct ipm_store_header *store, size_t capacity, const struct ipm_rank *rank) {
  ipm_copy_text(spool.folder, sizeof spool.folder, folder);
  spool.capacity = capacity;
  errno = ENAMETOOLONG;
  int fd = name_file(spool.path, rank) ? create_file() : -1;
  int error = fd < 0 ? errno : move_store_into(fd, store);
  if (fd >= 0) close_file(fd);
  if (fd >= 0 && error) remove_file();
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
  if (!ipm_pages_at((char *)spool.store + spool.bytes, spool.capacity - spool.bytes)) return false;
  spool.store->spool_stops_at = ipm_get(&spool.store->used_bytes);
  spool.bytes = 0;
  return true;
}

int ipm_spool_rename(const struct ipm_rank *rank) {
  IPM_LOCKED();
  char path[PATH_MAX];
  if (!name_file(path, rank)) return ENAMETOOLONG;
  if (syscall(SYS_renameat, AT_FDCWD, spool.path, AT_FDCWD, path) != 0) return errno;
  memcpy(spool.path, path, sizeof path);
  return 0;
}

bool ipm_spool_exists(void) { return spool.path[0] != '\0'; }

void ipm_spool_remove(void) {
  IPM_LOCKED();
  if (!ipm_spool_exists()) return;
  remove_file();
  if (spool.made_folder) rmdir(spool.folder);
  spool.path[0] = '\0';
}

/* A call that was under way at the fork still ends in the child, so the records stay, as a private copy. */
void ipm_spool_detach(void) {
  void *copy = spool.store ? ipm_pages(spool.capacity) : NULL;
  if (!copy) return;
  memcpy(copy, spool.store, ipm_get(&spool.store->used_bytes));
  move_pages(copy, spool.store);
  memset(&spool, 0, sizeof spool);
}
