#include "profile/destination.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/messages.h"
#include "base/paths.h"
#include "base/privacy.h"
#include "base/settings.h"
#include "profile/places.h"
#include "runtime/life_cycle.h"
#include "runtime/process.h"
#include "store/spool.h"
#include "store/store.h"

static bool append(char path[PATH_MAX], const char *more) {
  if (strlen(path) + strlen(more) >= PATH_MAX) return ipm_fail_with(ENAMETOOLONG);
  stpcpy(strchr(path, '\0'), more);
  return true;
}

/* All users of a centre share these folders, so under one that is open to all they are made as open. */
static bool append_date_folders(char path[PATH_MAX]) {
  struct stat root;
  char *slash = strchr(path, '\0');
  if (stat(path, &root) != 0 || !append(path, ipm_date_folders(time(NULL)).text)) return false;
  while (slash && *slash) {
    if ((slash = strchr(slash + 1, '/'))) *slash = '\0';
    if (mkdir(path, 0777) == 0 && (root.st_mode & S_ISVTX) && (root.st_mode & S_IWOTH))
      chmod(path, root.st_mode & 07777);
    if (slash) *slash = '/';
  }
  return true;
}

static bool prepare_named_file(char path[PATH_MAX], const char *suffix) {
  char *slash = strrchr(path, '/');
  *slash = '\0';
  bool has_folder = slash == path || ipm_make_folders(path);
  *slash = '/';
  if (!has_folder || !suffix) return has_folder;
  size_t stem = ipm_growth(strlen(IPM_PROFILE_EXTENSION), strlen(path));
  if (stem && strcmp(path + stem, IPM_PROFILE_EXTENSION) == 0) path[stem] = '\0';
  return append(path, ".") && append(path, suffix) && append(path, IPM_PROFILE_EXTENSION);
}

static bool prepare_part(char path[PATH_MAX]) {
  char name[96];
  snprintf(name, sizeof name, "/" IPM_SPOOL_PREFIX "%s" IPM_PARTS_SUFFIX, ipm_this_rank->job.cookie);
  if (!append(path, name) || (mkdir(path, 0777) != 0 && errno != EEXIST)) return false;
  snprintf(name, sizeof name, "/" IPM_SPOOL_NAME, ipm_this_rank->job.cookie, ipm_this_rank->rank);
  return append(path, name);
}

/* Makes the folders of the place in `path`, and completes that to the profile's. */
static bool prepare_place(struct ipm_destination *destination, enum ipm_place_kind kind) {
  char *path = destination->path;
  if (kind == IPM_SPECIAL_FILE) return ipm_fail_with(EINVAL);
  if (kind == IPM_NAMED_FILE && !prepare_named_file(path, destination->suffix)) return false;
  if (kind == IPM_NAMED_FILE && !destination->is_part) return true;
  if (kind == IPM_NAMED_FILE) strrchr(path, '/')[strrchr(path, '/') == path] = '\0';
  if (destination->choice == IPM_CONFIGURED_PLACE && !ipm_make_folders(path)) return false;
  if (kind == IPM_DATED_FOLDER && !append_date_folders(path)) return false;
  if (destination->is_part) return prepare_part(path);
  return append(path, "/") && append(path, ipm_profile_name(ipm_this_rank, ipm_process_name()).text) &&
         append(path, destination->is_compressed ? ".gz" : "");
}

static void give_up_choice(struct ipm_destination *destination, int error) {
  if (!destination->first_failure[0])
    snprintf(destination->first_failure, sizeof destination->first_failure, "cannot write %s (%s)", destination->path,
             strerror(error));
  destination->choice++;
}

static bool open_draft(struct ipm_destination *destination) {
  int folder = (int)(strrchr(destination->path, '/') - destination->path);
  snprintf(destination->draft, sizeof destination->draft, "%.*s/", folder, destination->path);
  bool is_private = destination->is_part || ipm_is_shared_folder(destination->draft);
  snprintf(destination->draft, sizeof destination->draft, "%.*s/.ipm-%s.%d.draft", folder, destination->path,
           ipm_this_rank->job.cookie, ipm_this_rank->rank);
  destination->fd =
      open(destination->draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, is_private ? IPM_OWNERS_MODE : IPM_UMASKS_MODE);
  if (destination->fd >= 0 && is_private) ipm_open_to_group_if_set(destination->fd);
  destination->error = 0;
  destination->offset = 0;
  return destination->fd >= 0;
}

static bool may_warn(const struct ipm_destination *destination) { return !destination->is_part || ipm_life_leads(); }

bool ipm_destination_open(struct ipm_destination *destination) {
  while (destination->choice < IPM_PLACE_CHOICES) {
    enum ipm_place_kind kind = ipm_place_of(destination->choice, destination->path);
    if (kind == IPM_NO_PLACE)
      destination->choice++;
    else if (prepare_place(destination, kind) && open_draft(destination))
      return true;
    else
      give_up_choice(destination, errno);
  }
  if (may_warn(destination))
    ipm_warn("%s, nor anywhere else; %s", destination->first_failure,
             ipm_settings()->spool[0] ? "`ipm recover` can make the profile from IPM_SPOOL" : "there is no profile");
  return false;
}

void ipm_destination_write(void *receiver, const char *bytes, size_t length) {
  struct ipm_destination *destination = receiver;
  uint64_t end = destination->offset += length;
  if (!destination->error && !ipm_file_may_reach(end)) destination->error = EFBIG;
  while (length && !destination->error) {
    ssize_t written = pwrite(destination->fd, bytes, length, (off_t)(end - length));
    if (written < 0 && errno == EINTR) continue;
    if (written <= 0) {
      destination->error = written ? errno : ENOSPC;
    } else {
      bytes += written;
      length -= written;
    }
  }
}

void ipm_destination_set_size(struct ipm_destination *destination, uint64_t bytes) {
  if (!ipm_file_may_reach(bytes))
    destination->error = EFBIG;
  else if (ftruncate(destination->fd, (off_t)bytes) != 0)
    destination->error = errno;
}

bool ipm_destination_join(struct ipm_destination *destination, const char *draft, uint64_t offset) {
  *destination = (struct ipm_destination){.fd = open(draft, O_WRONLY | O_NOFOLLOW | O_CLOEXEC), .offset = offset};
  ipm_copy_text(destination->draft, sizeof destination->draft, draft);
  return destination->fd >= 0;
}

bool ipm_destination_leave(struct ipm_destination *destination) {
  if (close(destination->fd) != 0 && !destination->error) destination->error = errno;
  return !destination->error;
}

bool ipm_destination_close(struct ipm_destination *destination) {
  if (ipm_destination_leave(destination) && rename(destination->draft, destination->path) != 0)
    destination->error = errno;
  if (destination->error) {
    unlink(destination->draft);
    give_up_choice(destination, destination->error);
    return false;
  }
  if (destination->first_failure[0] && may_warn(destination))
    ipm_warn("%s; the %s is %s", destination->first_failure, destination->is_part ? "part" : "profile",
             destination->path);
  return true;
}

void ipm_destination_discard(struct ipm_destination *destination) {
  close(destination->fd);
  unlink(destination->draft);
}
