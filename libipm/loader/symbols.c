#include "loader/symbols.h"

#include <dlfcn.h>

#include "elf/symbols.h"
#include "loader/next.h"

static bool defines(struct ipm_file *file, const void *name) {
  return file->entry.l_ld != _DYNAMIC && ipm_function_in(file, name).address;
}

void *ipm_definition_from(const struct link_map *first, const char *name, struct ipm_file *file) {
  return ipm_files_search(first, defines, name, file) ? (void *)ipm_function_in(file, name).address : NULL;
}

void *ipm_any_definition(const char *name) {
  return ipm_definition_from(ipm_first_file(), name, &(struct ipm_file){0});
}

void *ipm_next_definition(const char *name) {
  void *definition = ipm_dlsym(RTLD_NEXT, name);
  return definition ? definition : ipm_any_definition(name);
}

const struct link_map *ipm_link_holding(const void *address) {
  void *link = NULL;
  return address && dladdr1(address, &(Dl_info){0}, &link, RTLD_DL_LINKMAP) ? link : NULL;
}

void *ipm_open_file_holding(const void *address) {
  const struct link_map *link = ipm_link_holding(address);
  return link ? dlopen(link == ipm_first_file() ? NULL : link->l_name, RTLD_LAZY | RTLD_NOLOAD) : NULL;
}
