#include "base/paths.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/base.h"

static char start_folder[PATH_MAX];

__attribute__((constructor)) static void note_start_folder(void) {
  IPM_KEEP_ERRNO();
  if (!start_folder[0] && !getcwd(start_folder, sizeof start_folder)) ipm_copy_text(start_folder, PATH_MAX, ".");
}

const char *ipm_start_folder(void) {
  note_start_folder(); /* another library's constructor may start MPI before ours has run */
  return start_folder;
}

bool ipm_absolute_path(const char *path, char *result, size_t room) {
  const char *folder = path[0] == '/' ? "" : ipm_start_folder();
  if (strlen(folder) + 1 + strlen(path) >= room) return false;
  char *end = stpcpy(result, folder);
  if (*folder) *end++ = '/';
  stpcpy(end, path);
  return true;
}

bool ipm_make_folders(const char *path) {
  char prefix[PATH_MAX];
  ipm_copy_text(prefix, sizeof prefix, path);
  for (char *slash = prefix; *slash && (slash = strchr(slash + 1, '/'));) {
    *slash = '\0';
    mkdir(prefix, 0777);
    *slash = '/';
  }
  return mkdir(prefix, 0777) == 0 || errno == EEXIST;
}

/* Bare system calls, since the library's own are wrapped, and are points of cancellation. */
size_t ipm_read_file(const char *path, char *text, size_t room) {
  long fd = syscall(SYS_openat, AT_FDCWD, path, O_RDONLY | O_CLOEXEC);
  ssize_t length = fd < 0 ? 0 : syscall(SYS_read, fd, text, room - 1);
  if (fd >= 0) syscall(SYS_close, fd);
  if (length < 0) length = 0;
  text[length] = '\0';
  return length;
}

bool ipm_file_may_reach(size_t bytes) {
  struct rlimit limit;
  return getrlimit(RLIMIT_FSIZE, &limit) != 0 || bytes <= limit.rlim_cur;
}
