/* Any environment, here with NULs between its variables, gives settings that can be used. */
#include "base/base.h"
#include "base/settings.h"
#include "check.h"
#include "store/records.h"

static bool is_absolute_or_empty(const char path[PATH_MAX]) {
  return strnlen(path, PATH_MAX) < PATH_MAX && (!path[0] || path[0] == '/');
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static struct ipm_settings parsed;
  char *environment[32] = {NULL};
  for (size_t at = 0, count = 0; at < size && count < IPM_LENGTH(environment) - 1; count++) {
    CHECK(environment[count] = strndup((const char *)data + at, size - at));
    at += strlen(environment[count]) + 1;
  }
  ipm_settings_parse(environment, &parsed);
  for (char **variable = environment; *variable; variable++) free(*variable);

  CHECK(parsed.log <= IPM_FULL && parsed.report <= IPM_FULL && parsed.table_rows > 0 && parsed.table_rows <= 1 << 24);
  CHECK(parsed.stack_depth >= 1 && parsed.stack_depth <= IPM_MAX_STACK_DEPTH);
  CHECK(is_absolute_or_empty(parsed.logdir) && is_absolute_or_empty(parsed.outfile));
  CHECK(is_absolute_or_empty(parsed.spool) && strnlen(parsed.hpm, sizeof parsed.hpm) < sizeof parsed.hpm);
  for (const char *line = parsed.complaints; *line; line = strchr(line, '\n') + 1)
    CHECK(strncmp(line, "IPM_", 4) == 0 && strchr(line, '\n'));
  return 0;
}
