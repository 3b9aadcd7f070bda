#include "base/settings.h"

#include <stdio.h>
#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

#include "base/base.h"
#include "base/paths.h"

enum { DEFAULT_ROWS = 16384, FEWEST_ROWS = 16, MOST_ROWS = 1 << 24 };
enum { USUAL_HERTZ = 250, MOST_HERTZ = 10000 };

static const char WHITE_SPACE[] = " \t\r\n";

struct reader {
  char *const *environment;
  struct ipm_settings *settings;
  const char *name;
  char value[PATH_MAX + 1];
};

bool ipm_setting_value(char *const *environment, const char *name, char value[PATH_MAX + 1]) {
  const char *found = NULL;
  size_t length = strlen(name);
  for (char *const *variable = environment; variable && *variable; variable++)
    if (strncasecmp(*variable, name, length) == 0 && (*variable)[length] == '=' &&
        (!found || strncmp(*variable, name, length) == 0))
      found = *variable + length + 1;
  ipm_copy_text(value, PATH_MAX + 1, found ? found + strspn(found, WHITE_SPACE) : "");
  for (char *end = strchr(value, '\0'); end > value && strchr(WHITE_SPACE, end[-1]);) *--end = '\0';
  return value[0] != '\0';
}

static bool find(struct reader *reader, const char *name) {
  reader->name = name;
  return ipm_setting_value(reader->environment, name, reader->value);
}

static void complain(const struct reader *reader, const char *wanted, const char *fallback) {
  char shown[41], *complaints = reader->settings->complaints;
  ipm_copy_text(shown, sizeof shown, reader->value);
  for (char *at = shown; *at; at++)
    if (*at == '\n') *at = ' ';
  size_t used = strlen(complaints);
  snprintf(complaints + used, sizeof reader->settings->complaints - used, "%s=%s is not %s; using %s\n", reader->name,
           shown, wanted, fallback);
}

/* The position of the value among the words. */
static int read_word(struct reader *reader, const char *name, const char *const *words, const char *wanted,
                     int fallback) {
  if (!find(reader, name)) return fallback;
  for (int at = 0; words[at]; at++)
    if (strcasecmp(reader->value, words[at]) == 0) return at;
  complain(reader, wanted, words[fallback]);
  return fallback;
}

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

static enum ipm_detail read_detail(struct reader *reader, const char *name, enum ipm_detail fallback) {
  return read_word(reader, name, WORDS("none", "terse", "full"), "none, terse or full", fallback);
}

static bool read_switch(struct reader *reader, const char *name) {
  static const char words[][2][6] = {{"no", "yes"}, {"0", "1"}, {"off", "on"}, {"false", "true"}};
  if (!find(reader, name)) return false;
  for (size_t pair = 0; pair < IPM_LENGTH(words); pair++)
    for (int is_on = 0; is_on < 2; is_on++)
      if (strcasecmp(reader->value, words[pair][is_on]) == 0) return is_on;
  complain(reader, "yes or no", "no");
  return false;
}

static long read_number(struct reader *reader, const char *name, long least, long most, long fallback) {
  if (!find(reader, name)) return fallback;
  char *end, wanted[64], shown[24];
  long number = strtol(reader->value, &end, 10);
  if (!*end && number >= least && number <= most) return number;
  snprintf(wanted, sizeof wanted, "a whole number from %ld to %ld", least, most);
  snprintf(shown, sizeof shown, "%ld", fallback);
  complain(reader, wanted, shown);
  return fallback;
}

/* Not fnmatch, which may allocate: the first wrapped call can come from inside malloc. */
static bool lists_this_program(struct reader *reader, const char *name) {
  if (!find(reader, name)) return false;
  for (char *rest = reader->value, *item; (item = strsep(&rest, ", \t"));) {
    size_t length = strcspn(item, "*");
    if (*item && strncasecmp(item, program_invocation_short_name, item[length] ? length : length + 1) == 0) return true;
  }
  return false;
}

static void name_settings_of_ipm2(struct reader *reader) {
  static const struct {
    char name[20], instead[52];
  } lacking[] = {
      {"IPM_DEBUG", "problems are always reported"},
      {"IPM_HPCNAME", "each rank records its host's name"},
      {"IPM_KEYFILE", "a profile describes its own calls"},
      {"IPM_NESTED_REGIONS", "regions always nest"},
      {"IPM_PMON", "energy is not measured"},
      {"IPM_SNAP", "with IPM_SPOOL, `ipm top` shows a running job"},
      {"IPM_TARGET", "IPM_DISABLE turns the library off for a program"},
  };
  char *complaints = reader->settings->complaints;
  for (size_t at = 0; at < IPM_LENGTH(lacking); at++)
    if (find(reader, lacking[at].name))
      snprintf(strchr(complaints, '\0'), sizeof reader->settings->complaints - strlen(complaints),
               "%s is a setting of IPM 2 that has no effect here: %s\n", lacking[at].name, lacking[at].instead);
}

static void read_path(struct reader *reader, const char *name, char path[PATH_MAX]) {
  if (find(reader, name) && !ipm_absolute_path(reader->value, path, PATH_MAX))
    complain(reader, "short enough for a path", "the default");
}

void ipm_settings_parse(char *const *environment, struct ipm_settings *settings) {
  struct reader reader = {.environment = environment, .settings = settings};
  memset(settings, 0, sizeof *settings);
  settings->log = read_detail(&reader, "IPM_LOG", IPM_FULL);
  settings->report = read_detail(&reader, "IPM_REPORT", IPM_TERSE);
  settings->disabled = read_switch(&reader, "IPM_DISABLE") || lists_this_program(&reader, "IPM_EXCLUDE");
  settings->log_by_date = read_switch(&reader, "IPM_LOG_BY_DATE");
  settings->merges_by_files = read_word(&reader, "IPM_MERGE", WORDS("mpi", "files"), "mpi or files", 0);
  settings->writer =
      read_word(&reader, "IPM_LOGWRITER", WORDS("auto", "serial", "parallel"), "auto, serial or parallel", 0);
  settings->compresses = read_switch(&reader, "IPM_COMPRESS");
  settings->group_reads = read_switch(&reader, "IPM_GROUP_READS");
  settings->is_under_ipm_run = find(&reader, "IPM_RUN_ID");
  settings->table_rows = read_number(&reader, "IPM_TABLE_ROWS", FEWEST_ROWS, MOST_ROWS, DEFAULT_ROWS);
  settings->stack_depth = (int)read_number(&reader, "IPM_STACK_DEPTH", 1, IPM_MAX_STACK_DEPTH, 1);
  settings->sample_hertz =
      (int)read_number(&reader, "IPM_SAMPLE_HZ", 0, MOST_HERTZ, settings->is_under_ipm_run ? USUAL_HERTZ : 0);
  read_path(&reader, "IPM_LOGDIR", settings->logdir);
  read_path(&reader, "IPM_OUTFILE", settings->outfile);
  read_path(&reader, "IPM_SPOOL", settings->spool);
  if (find(&reader, "IPM_HPM")) ipm_copy_text(settings->hpm, sizeof settings->hpm, reader.value);
  settings->pcontrol_as_ipm2 = read_word(&reader, "IPM_PCONTROL", WORDS("standard", "ipm2"), "standard or ipm2", 0);
  name_settings_of_ipm2(&reader);
}

static struct ipm_settings current;

const struct ipm_settings *ipm_settings_refresh(void) {
  ipm_settings_parse(environ, &current);
  return &current;
}

const struct ipm_settings *ipm_settings(void) { return &current; }

bool ipm_is_setting(const char *variable) { return strncasecmp(variable, "IPM_", strlen("IPM_")) == 0; }
