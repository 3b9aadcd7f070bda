#include "loader/own_folder.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/paths.h"
#include "loader/symbols.h"

static bool holds(const char *folder, const char *name) {
  char path[PATH_MAX];
  return snprintf(path, sizeof path, "%s/%s", folder, name) < PATH_MAX && access(path, F_OK) == 0;
}

bool ipm_own_folder(char folder[PATH_MAX]) {
  char given[PATH_MAX];
  const struct link_map *self = ipm_link_holding(_DYNAMIC);
  if (!self || !ipm_absolute_path(self->l_name, given, sizeof given) || !realpath(given, folder)) return false;
  *strrchr(folder, '/') = '\0';
  /* A wheel cannot hold links, so its lib/$PLATFORM/libipm.so is a copy. */
  if (*folder && !holds(folder, "libipmf.so") && holds(folder, "../libipmf.so")) *strrchr(folder, '/') = '\0';
  return true;
}
