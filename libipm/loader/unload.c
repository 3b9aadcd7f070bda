/* Notices when a library is unloaded, so that no later one is taken for it. */
#include <dlfcn.h>
#include <link.h>

#include "loader/next.h"
#include "loader/weak_references.h"
#include "runtime/state.h"
#include "runtime/threads.h"

static int read_unloads(struct dl_phdr_info *file, size_t size, void *unloads) {
  (void)size;
  *(unsigned long long *)unloads = file->dlpi_subs;
  return 1;
}

WRAP(int, dlclose, (void *library)) {
  ipm_weak_references_forget_callers();
  enum ipm_state state = ipm_state();
  if (state == IPM_UNUSED || state == IPM_OFF) return NEXT(dlclose)(library);
  unsigned long long before = 0, after = 0;
  dl_iterate_phdr(read_unloads, &before);
  int result = NEXT(dlclose)(library);
  dl_iterate_phdr(read_unloads, &after);
  if (after != before) ipm_threads_forget_walks();
  return result;
}
