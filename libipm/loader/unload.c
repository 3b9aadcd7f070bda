/* Notices when a library is unloaded, so that no later one is taken for it. */
#include <dlfcn.h>

#include "loader/next.h"
#include "loader/symbols.h"
#include "loader/weak_references.h"
#include "runtime/state.h"
#include "runtime/threads.h"

WRAP(int, dlclose, (void *library)) {
  ipm_weak_references_forget_callers();
  enum ipm_state state = ipm_state();
  if (state == IPM_UNUSED || state == IPM_OFF) return NEXT(dlclose)(library);
  struct dl_phdr_info before, after;
  ipm_loaded_file(0, &before);
  int result = NEXT(dlclose)(library);
  if (ipm_loaded_file(0, &after) && after.dlpi_subs != before.dlpi_subs) ipm_threads_forget_walks();
  return result;
}
