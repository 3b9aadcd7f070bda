#include "profile/places.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/paths.h"
#include "base/settings.h"

static enum ipm_place_kind configured_place(char path[PATH_MAX]) {
  const struct ipm_settings *settings = ipm_settings();
  ipm_copy_text(path, PATH_MAX, settings->outfile[0] ? settings->outfile : settings->logdir);
  if (!path[0]) return IPM_NO_PLACE;
  if (!settings->outfile[0]) return settings->log_by_date ? IPM_DATED_FOLDER : IPM_FOLDER;
  struct stat existing;
  if (stat(path, &existing) != 0) return path[strlen(path) - 1] == '/' ? IPM_FOLDER : IPM_NAMED_FILE;
  if (S_ISDIR(existing.st_mode)) return IPM_FOLDER;
  return S_ISREG(existing.st_mode) ? IPM_NAMED_FILE : IPM_SPECIAL_FILE;
}

enum ipm_place_kind ipm_place_of(enum ipm_place_choice choice, char path[PATH_MAX]) {
  if (choice == IPM_CONFIGURED_PLACE) return configured_place(path);
  const char *temporary = getenv("TMPDIR");
  if (!temporary || temporary[0] != '/') temporary = P_tmpdir;
  ipm_copy_text(path, PATH_MAX, choice == IPM_START_FOLDER ? ipm_start_folder() : temporary);
  return IPM_FOLDER;
}

struct ipm_short_path ipm_date_folders(time_t when) {
  struct ipm_short_path folders = {""};
  struct tm date;
  if (localtime_r(&when, &date)) strftime(folders.text, sizeof folders.text, "/%Y/%m/%d", &date);
  return folders;
}

struct ipm_short_path ipm_profile_name(const struct ipm_rank *rank, const char *program) {
  struct ipm_short_path name;
  const char *job = strcmp(rank->scheduler_job, IPM_UNKNOWN_TEXT) != 0 ? rank->scheduler_job : "";
  snprintf(name.text, sizeof name.text, "%.32s.%.64s.%.32s%s%s" IPM_PROFILE_EXTENSION, rank->job.user, program, job,
           *job ? "." : "", rank->job.cookie);
  for (char *at = name.text; *at; at++)
    if (!isascii(*at) || (!isalnum(*at) && !strchr("._+-", *at))) *at = '_';
  return name;
}
