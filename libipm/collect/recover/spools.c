#include "collect/recover/spools.h"

#include <dirent.h>
#include <err.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <limits.h>

#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include "store/spool.h"

#define LARGEST_SPOOL (2LL << 30) /* above the largest store */

static bool parse_name(const char *name, struct spool_file *file) {
  char rank[10];
  int length = 0;
  sscanf(name, IPM_SPOOL_PREFIX "%31[0-9a-f-].%9[0-9]" IPM_SPOOL_SUFFIX "%n", file->cookie, rank, &length);
  if (!length || name[length]) return false;
  file->rank = (int)strtol(rank, NULL, 10);
  return true;
}

static int by_job_and_rank(const void *a, const void *b) {
  const struct spool_file *left = a, *right = b;
  if (left->job_time != right->job_time) return left->job_time < right->job_time ? -1 : 1;
  int order = strcmp(left->cookie, right->cookie);
  return order ? order : left->rank - right->rank;
}

static char *joined(const char *folder, const char *name) {
  char *path;
  if (asprintf(&path, "%s/%s", folder, name) < 0) errx(2, "memory ran out");
  return path;
}

/* Below a folder of profiles, parts lie in those of years, months and days. */
static bool may_hold_parts(const char *name, int depth) {
  static const char dated[][24] = {"[0-9][0-9][0-9][0-9]", "[0-9][0-9]", "[0-9][0-9]"};
  if (!depth && strcmp(name, LIVING_FOLDER) == 0) return true;
  if (depth <= (int)IPM_LENGTH(dated) && fnmatch(IPM_SPOOL_PREFIX "*" IPM_PARTS_SUFFIX, name, 0) == 0) return true;
  return depth < (int)IPM_LENGTH(dated) && fnmatch(dated[depth], name, 0) == 0;
}

/* NOLINTNEXTLINE(misc-no-recursion): may_hold_parts bounds the depth */
static void add_folder(struct spool_files *all, const char *folder, int depth, bool with_parts) {
  DIR *listing = depth ? fdopendir(open(folder, O_RDONLY | O_DIRECTORY | O_NOFOLLOW)) : opendir(folder);
  if (!listing && !depth) errx(2, "cannot read the spool folder %s: %s", folder, strerror(errno));
  for (struct dirent *entry; listing && (entry = readdir(listing));) {
    struct spool_file file = {.is_copy_of_living = strcmp(basename(folder), LIVING_FOLDER) == 0};
    if (parse_name(entry->d_name, &file)) {
      if (!(all->count & (all->count - 1))) all->files = realloc(all->files, (2 * all->count + 1) * sizeof file);
      if (!all->files) errx(2, "memory ran out");
      file.path = joined(folder, entry->d_name);
      all->files[all->count++] = file;
    } else if (with_parts && may_hold_parts(entry->d_name, depth)) {
      char *inner = joined(folder, entry->d_name);
      add_folder(all, inner, depth + 1, true);
      free(inner);
    }
  }
  if (listing) closedir(listing);
}

/* A cookie starts with the time, unless it is the launcher's name for the job. */
static int64_t time_of_job(const struct spool_file *first) {
  struct stat status;
  if (strchr(first->cookie, '-')) return strtoll(first->cookie, NULL, 10);
  return lstat(first->path, &status) == 0 ? status.st_mtime : 0;
}

struct spool_files find_spool_files(char **folders, int count, bool with_parts) {
  struct spool_files all = {0};
  for (int at = 0; at < count; at++) add_folder(&all, folders[at], 0, with_parts);
  if (!all.files) return all;
  qsort(all.files, all.count, sizeof *all.files, by_job_and_rank);
  for (struct spool_file *file = all.files; file < all.files + all.count; file++)
    file->job_time =
        file > all.files && strcmp(file[-1].cookie, file->cookie) == 0 ? file[-1].job_time : time_of_job(file);
  qsort(all.files, all.count, sizeof *all.files, by_job_and_rank);
  return all;
}

void free_spool_files(struct spool_files all) {
  for (size_t at = 0; at < all.count; at++) free(all.files[at].path);
  free(all.files);
}

struct spool_files job_at(struct spool_files all, size_t first) {
  struct spool_files job = {all.files + first, 1};
  while (first + job.count < all.count && strcmp(job.files[job.count].cookie, job.files[0].cookie) == 0) job.count++;
  return job;
}

/* An epilog runs as root in a folder that users write to, so only plain files are opened. */
static int open_spool(const struct spool_file *file, struct stat *status) {
  int fd = open(file->path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK);
  if (fd < 0) return -1;
  if (fstat(fd, status) == 0 && S_ISREG(status->st_mode) && status->st_size <= LARGEST_SPOOL) return fd;
  close(fd);
  errno = EINVAL;
  return -1;
}

bool rank_is_alive(const struct spool_file *file) {
  if (file->is_copy_of_living) return true;
  struct stat status;
  int fd = open_spool(file, &status);
  if (fd < 0) return false;
  bool is_locked = flock(fd, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
  close(fd);
  return is_locked;
}

static size_t read_range(int fd, char *copy, size_t from, size_t to) {
  for (ssize_t got; from < to && (got = pread(fd, copy + from, to - from, (off_t)from)) > 0;) from += got;
  return from;
}

bool read_rank_record(const struct spool_file *file, struct ipm_rank *rank) {
  struct stat status;
  struct ipm_store_header header;
  int fd = open_spool(file, &status);
  if (fd < 0) return false;
  bool is_read = pread(fd, &header, sizeof header, 0) == sizeof header &&
                 pread(fd, rank, sizeof *rank, sizeof header) == sizeof *rank;
  close(fd);
  return is_read && header.format == IPM_SPOOL_FORMAT && rank->head.type == IPM_RANK;
}

/* A living rank counts a record only once it has its length, so the header, which is read first, counts none that the
 * copy lacks. Only the file's length can be out of date: it grows before the count does. */
void *read_spool_file(const struct spool_file *file, size_t *bytes) {
  struct stat status;
  _Alignas(IPM_CELL_BYTES) char header[IPM_CELL_BYTES];
  int fd = open_spool(file, &status);
  if (fd < 0) return NULL;
  size_t got = read_range(fd, header, 0, sizeof header);
  size_t length = fstat(fd, &status) == 0 && status.st_size <= LARGEST_SPOOL ? status.st_size : 0;
  char *copy = aligned_alloc(IPM_CELL_BYTES, (length / IPM_CELL_BYTES + 1) * IPM_CELL_BYTES);
  if (copy) {
    memcpy(copy, header, got);
    *bytes = got == sizeof header ? read_range(fd, copy, got, length) : got;
  }
  close(fd);
  return copy;
}

static bool copy_contents(int from, int to, const struct stat *status) {
  for (off_t done = 0; done < status->st_size;)
    if (sendfile(to, from, &done, status->st_size - done) <= 0) return false;
  if (geteuid() == 0 && fchown(to, status->st_uid, status->st_gid) != 0 && errno != EPERM) return false;
  return fchmod(to, status->st_mode & 0666) == 0 && fsync(to) == 0;
}

bool copy_spool_file(const struct spool_file *file, const char *folder) {
  size_t bytes = 0;
  void *contents = read_spool_file(file, &bytes);
  if (!contents) return errno == ENOENT; /* its rank has ended */
  char *path = joined(folder, basename(file->path)), *draft = joined(folder, ".draft.XXXXXX");
  int to = mkstemp(draft);
  bool is_written = to >= 0 && write(to, contents, bytes) == (ssize_t)bytes;
  bool is_copied = to >= 0 && close(to) == 0 && is_written && rename(draft, path) == 0;
  free(contents);
  free(path);
  free(draft);
  return is_copied;
}

bool move_spool_file(const struct spool_file *file, const char *folder) {
  char path[PATH_MAX], draft[PATH_MAX];
  struct stat status, there;
  if (snprintf(path, sizeof path, "%s%s", folder, strrchr(file->path, '/')) >= PATH_MAX ||
      snprintf(draft, sizeof draft, "%s/.draft.XXXXXX", folder) >= PATH_MAX)
    return ipm_fail_with(ENAMETOOLONG);
  int from = open_spool(file, &status);
  if (from < 0) return errno == ENOENT; /* another gatherer on this node was first */
  bool is_there = stat(path, &there) == 0 && there.st_dev == status.st_dev && there.st_ino == status.st_ino;
  int to = is_there ? -1 : mkstemp(draft);
  bool moved = to >= 0 && copy_contents(from, to, &status) && rename(draft, path) == 0;
  IPM_KEEP_ERRNO();
  close(from);
  if (to >= 0) close(to);
  if (to >= 0) unlink(moved ? file->path : draft);
  return moved || is_there;
}
