#include "loader/symbols.h"

#include <dlfcn.h>

#include "base/base.h"

struct visit {
  int files_to_pass;
  struct dl_phdr_info *file;
};

static int stop_at_wanted(struct dl_phdr_info *file, size_t size, void *data) {
  struct visit *visit = data;
  (void)size;
  *visit->file = *file;
  return visit->files_to_pass-- == 0;
}

bool ipm_loaded_file(int position, struct dl_phdr_info *file) {
  return dl_iterate_phdr(stop_at_wanted, &(struct visit){position, file});
}

static bool is_ours(const void *address) {
  Dl_info theirs, ours;
  return dladdr(address, &theirs) && dladdr(ipm_trampolines_start, &ours) && theirs.dli_fbase == ours.dli_fbase;
}

void *ipm_next_definition(const char *name) {
  IPM_KEEP_ERRNO();
  void *definition = dlsym(RTLD_NEXT, name);
  struct dl_phdr_info file;
  for (int position = 1; !definition && ipm_loaded_file(position, &file); position++) {
    void *library = dlopen(file.dlpi_name, RTLD_LAZY | RTLD_NOLOAD);
    if (!library) continue;
    definition = dlsym(library, name);
    if (definition && is_ours(definition)) definition = NULL;
    if (!definition) dlclose(library); /* the one that is found must stay */
  }
  dlerror();
  return definition;
}
