/* Records hold command lines and paths, so they are their owner's alone wherever other users could look. */
#pragma once

#include <stdbool.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/settings.h"

enum { IPM_OWNERS_MODE = 0600, IPM_GROUPS_MODE = 0640, IPM_UMASKS_MODE = 0666 };

static inline bool ipm_is_shared_folder(const char *path) {
  struct stat folder;
  return stat(path, &folder) != 0 || folder.st_mode & (S_ISVTX | S_IWOTH);
}

/* For a file just made with IPM_OWNERS_MODE. The umask must not undo what the centre has set. */
static inline void ipm_open_to_group_if_set(int fd) {
  if (ipm_settings()->group_reads) syscall(SYS_fchmod, fd, IPM_GROUPS_MODE);
}
