/* Under `ipm run`, a Python finds the package that lies beside this library, and so has `ipm.region`.
 *
 * The process extends its own PYTHONPATH before the interpreter reads it. That works under every launcher, and after
 * any job script that sets the variable. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/base.h"
#include "loader/own_folder.h"
#include "modules/python/layout.h"

static bool find_package_folder(char folder[PATH_MAX]) {
  static const char name[] = "/ipm-python";
  if (!ipm_own_folder(folder)) return false;
  char *end = strchr(folder, '\0');
  if (end + sizeof name > folder + PATH_MAX) return false;
  memcpy(end, name, sizeof name);
  return !strchr(folder, ':') && access(folder, X_OK) == 0;
}

__attribute__((constructor)) static void extend_search_path(void) {
  IPM_KEEP_ERRNO();
  struct ipm_file interpreter;
  char folder[PATH_MAX], *extended;
  if (!getenv("IPM_RUN_ID") || !ipm_python_file(&interpreter) || !find_package_folder(folder)) return;
  const char *given = getenv("PYTHONPATH");
  if (!given) given = "";
  if (strstr(given, folder) || asprintf(&extended, "%s%s%s", given, given[0] ? ":" : "", folder) < 0) return;
  setenv("PYTHONPATH", extended, true);
  free(extended);
}
