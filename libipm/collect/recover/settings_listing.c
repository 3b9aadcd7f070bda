#include "collect/recover/settings_listing.h"

#include <stdio.h>
#include <unistd.h>

#include "base/settings.h"
#include "profile/places.h"

static void print_entry(const char *key, const char *value, const char *more) {
  printf("%s=%s%s%c", key, value, more, 0);
}

static void list_variables(const struct ipm_settings *settings) {
  for (char **variable = environ; *variable; variable++) {
    char name[256], value[PATH_MAX + 1];
    if (!ipm_is_setting(*variable)) continue;
    ipm_copy_text(name, sizeof name, *variable);
    name[strcspn(name, "=")] = '\0';
    ipm_to_capitals(name);
    ipm_setting_value(environ, name, value);
    print_entry(name, value, "");
  }
  /* A later entry replaces an earlier one. */
  if (settings->logdir[0]) print_entry("IPM_LOGDIR", settings->logdir, "");
  if (settings->outfile[0]) print_entry("IPM_OUTFILE", settings->outfile, "");
  if (settings->spool[0]) print_entry("IPM_SPOOL", settings->spool, "");
}

static void list_places(time_t since) {
  enum { HALF_A_DAY = 12 * 60 * 60 }; /* a day may have 23 hours */
  for (enum ipm_place_choice choice = 0; choice < IPM_PLACE_CHOICES; choice++) {
    char path[PATH_MAX];
    enum ipm_place_kind kind = ipm_place_of(choice, path);
    if (kind == IPM_NAMED_FILE) print_entry("file", path, "");
    for (time_t when = time(NULL); kind == IPM_DATED_FOLDER && when + HALF_A_DAY >= since; when -= HALF_A_DAY)
      print_entry("folder", path, ipm_date_folders(when).text);
    if (kind == IPM_FOLDER || kind == IPM_DATED_FOLDER) print_entry("folder", path, "");
  }
}

void list_settings(time_t since) {
  const struct ipm_settings *settings = ipm_settings_refresh();
  list_variables(settings);
  if (settings->disabled || settings->log == IPM_NONE)
    print_entry("off", settings->disabled ? "IPM_DISABLE is set" : "IPM_LOG is none", "");
  list_places(since);
}
