#include "base/settings.h"

#include <string.h>
#include <unistd.h>

#include "check.h"

static struct ipm_settings parsed;

#define PARSE(...) ipm_settings_parse((char *[]){__VA_ARGS__, NULL}, &parsed)

static bool are_defaults(void) {
  return parsed.log == IPM_FULL && parsed.report == IPM_TERSE && !parsed.disabled && !parsed.log_by_date &&
         parsed.stack_depth == 1 && !parsed.logdir[0] && !parsed.outfile[0] && !parsed.spool[0] && !parsed.hpm[0];
}

static void check_spellings(void) {
  PARSE("IPM_LOGGING=none", "XIPM_LOG=none", "IPM_LOG", "IPM_REPORT=", "IPM_SPOOL= \r\n");
  CHECK(are_defaults() && !parsed.complaints[0]);
  PARSE("IPM_LOG= Terse\r\n", "ipm_report=FULL", "IPM_DISABLE=Yes", "IPM_LOG_BY_DATE=1", "IPM_TABLE_ROWS=+100 ");
  CHECK(parsed.log == IPM_TERSE && parsed.report == IPM_FULL && parsed.disabled && parsed.log_by_date);
  CHECK(parsed.table_rows == 100 && !parsed.complaints[0]);
  PARSE("ipm_log=none", "IPM_LOG=terse", "Ipm_Log=none", "IPM_DISABLE=0");
  CHECK(parsed.log == IPM_TERSE && !parsed.disabled);
}

static void check_paths(void) {
  char expected[PATH_MAX + 16], too_long[PATH_MAX + 32] = "IPM_SPOOL=";
  CHECK(getcwd(expected, PATH_MAX));
  stpcpy(strchr(expected, '\0'), "/my Logs");
  PARSE("IPM_LOGDIR=my Logs", "IPM_OUTFILE=/a=b.xml\r");
  CHECK(strcmp(parsed.logdir, expected) == 0 && strcmp(parsed.outfile, "/a=b.xml") == 0);
  memset(strchr(too_long, '\0'), '/', PATH_MAX);
  PARSE(too_long);
  CHECK(are_defaults() && strstr(parsed.complaints, "IPM_SPOOL="));
}

static void check_bad_values(void) {
  static char *const bad[] = {"IPM_LOG=ful",         "IPM_REPORT=1",       "IPM_DISABLE=maybe",
                              "IPM_STACK_DEPTH=0",   "IPM_STACK_DEPTH=33", "IPM_STACK_DEPTH=2x",
                              "IPM_STACK_DEPTH=2.5", "IPM_TABLE_ROWS=-1",  "IPM_TABLE_ROWS=99999999999999999999"};
  ipm_settings_parse(NULL, &parsed);
  size_t rows = parsed.table_rows;
  for (size_t at = 0; at < sizeof bad / sizeof *bad; at++) {
    PARSE(bad[at]);
    CHECK(are_defaults() && parsed.table_rows == rows && strncmp(parsed.complaints, bad[at], strlen(bad[at])) == 0);
    CHECK(strchr(parsed.complaints, '\n')[1] == '\0');
  }
}

int main(void) {
  check_spellings();
  check_paths();
  check_bad_values();
}
