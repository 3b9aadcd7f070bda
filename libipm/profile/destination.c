#include "profile/destination.h"

#include <ctype.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/messages.h"
#include "base/paths.h"
#include "base/settings.h"
#include "store/store.h"

#define EXTENSION ".ipm.xml"

enum choice { CONFIGURED, START_FOLDER, TEMPORARY_FOLDER, CHOICES };

static bool append(char path[PATH_MAX], const char *more) {
  if (strlen(path) + strlen(more) >= PATH_MAX) return ipm_fail_with(ENAMETOOLONG);
  stpcpy(strchr(path, '\0'), more);
  return true;
}

static bool append_default_name(char path[PATH_MAX]) {
  char name[160];
  snprintf(name, sizeof name, "/%.32s.%.64s.%s" EXTENSION, ipm_this_rank->job.user, program_invocation_short_name,
           ipm_this_rank->job.cookie);
  for (char *at = name + 1; *at; at++)
    if (!isascii(*at) || (!isalnum(*at) && !strchr("._+-", *at))) *at = '_';
  return append(path, name);
}

/* All users of a centre share these folders, so under one that is open to all they are made as open. */
static bool append_date_folders(char path[PATH_MAX]) {
  static const char formats[][4] = {"/%Y", "/%m", "/%d"};
  struct stat root;
  struct tm date;
  if (stat(path, &root) != 0 || !localtime_r(&(time_t){time(NULL)}, &date)) return false;
  for (size_t at = 0; at < IPM_LENGTH(formats); at++) {
    char name[16];
    strftime(name, sizeof name, formats[at], &date);
    if (!append(path, name)) return false;
    if (mkdir(path, 0777) == 0 && (root.st_mode & S_ISVTX) && (root.st_mode & S_IWOTH))
      chmod(path, root.st_mode & 07777);
  }
  return true;
}

static bool name_outfile(char path[PATH_MAX], const char *suffix) {
  struct stat existing;
  char *slash = strrchr(path, '/');
  bool exists = stat(path, &existing) == 0;
  if (exists && S_ISDIR(existing.st_mode)) return append_default_name(path);
  if (exists && !S_ISREG(existing.st_mode)) return ipm_fail_with(EINVAL); /* a rename would replace a device */
  if (!slash[1]) return ipm_make_folders(path) && append_default_name(path);
  *slash = '\0';
  bool has_folder = slash == path || ipm_make_folders(path);
  *slash = '/';
  if (!has_folder || !suffix) return has_folder;
  size_t stem = strlen(path) - strlen(EXTENSION);
  if (strlen(path) > strlen(EXTENSION) && strcmp(path + stem, EXTENSION) == 0) path[stem] = '\0';
  return append(path, ".") && append(path, suffix) && append(path, EXTENSION);
}

static bool name_file(struct ipm_destination *destination) {
  const struct ipm_settings *settings = ipm_settings();
  char *path = destination->path;
  if (destination->choice == CONFIGURED && settings->outfile[0]) {
    ipm_copy_text(path, PATH_MAX, settings->outfile);
    return name_outfile(path, destination->suffix);
  }
  if (destination->choice == CONFIGURED) {
    ipm_copy_text(path, PATH_MAX, settings->logdir);
    if (!ipm_make_folders(path) || (settings->log_by_date && !append_date_folders(path))) return false;
  } else {
    const char *temporary = getenv("TMPDIR");
    if (!temporary || temporary[0] != '/') temporary = P_tmpdir;
    ipm_copy_text(path, PATH_MAX, destination->choice == START_FOLDER ? ipm_start_folder() : temporary);
  }
  return append_default_name(path);
}

static void give_up_choice(struct ipm_destination *destination, int error) {
  if (!destination->first_failure[0])
    snprintf(destination->first_failure, sizeof destination->first_failure, "cannot write %s (%s)", destination->path,
             strerror(error));
  destination->choice++;
}

static bool open_draft(struct ipm_destination *destination) {
  int folder = (int)(strrchr(destination->path, '/') - destination->path);
  snprintf(destination->draft, sizeof destination->draft, "%.*s/.ipm-%s.draft", folder, destination->path,
           ipm_this_rank->job.cookie);
  destination->fd = open(destination->draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  destination->error = 0;
  destination->written = 0;
  return destination->fd >= 0;
}

void ipm_destination_start(struct ipm_destination *destination, const char *suffix) {
  destination->suffix = suffix;
  destination->choice = CONFIGURED;
  destination->first_failure[0] = '\0';
}

bool ipm_destination_open(struct ipm_destination *destination) {
  if (destination->choice == CONFIGURED && !ipm_settings()->outfile[0] && !ipm_settings()->logdir[0])
    destination->choice++;
  while (destination->choice < CHOICES) {
    if (name_file(destination) && open_draft(destination)) return true;
    give_up_choice(destination, errno);
  }
  ipm_warn("%s, nor anywhere else; %s", destination->first_failure,
           ipm_settings()->spool[0] ? "`ipm recover` can make the profile from IPM_SPOOL" : "there is no profile");
  return false;
}

void ipm_destination_write(void *receiver, const char *bytes, size_t length) {
  struct ipm_destination *destination = receiver;
  if (!destination->error && !ipm_file_may_reach(destination->written += length)) destination->error = EFBIG;
  while (length && !destination->error) {
    ssize_t written = write(destination->fd, bytes, length);
    if (written < 0 && errno == EINTR) continue;
    if (written <= 0) {
      destination->error = written ? errno : ENOSPC;
    } else {
      bytes += written;
      length -= written;
    }
  }
}

bool ipm_destination_close(struct ipm_destination *destination) {
  if (close(destination->fd) != 0 && !destination->error) destination->error = errno;
  if (!destination->error && rename(destination->draft, destination->path) != 0) destination->error = errno;
  if (destination->error) {
    unlink(destination->draft);
    give_up_choice(destination, destination->error);
    return false;
  }
  if (destination->first_failure[0]) ipm_warn("%s; the profile is %s", destination->first_failure, destination->path);
  return true;
}

void ipm_destination_discard(struct ipm_destination *destination) {
  close(destination->fd);
  unlink(destination->draft);
}
