#include "loader/memory_changes.h"

#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "loader/next.h"
#include "loader/references.h"
#include "runtime/state.h"
#include "runtime/threads.h"
#include "stacks/frames.h"

static bool may_walk_stacks(void) { return ipm_state() != IPM_UNUSED && ipm_state() != IPM_OFF; }

void ipm_forget_libraries(void) {
  ipm_references_forget_callers();
  if (!may_walk_stacks()) return;
  ipm_frames_forget();
  ipm_threads_forget_walks();
}

/* Beforehand too, since another thread may load a library in this one's place before dlclose has returned. */
WRAP(int, dlclose, (void *library)) {
  ipm_forget_libraries();
  bool was_unloading = ipm_frames_set_unloading(true);
  int result = NEXT(dlclose)(library);
  ipm_frames_set_unloading(was_unloading);
  ipm_forget_libraries();
  return result;
}

/* A program may carve stacks, with guard pages, out of a thread's own. Allocators call this before the look-up at
 * start-up, when dlsym would call them in turn. */
WRAP(int, mprotect, (void *start, size_t bytes, int protection)) {
  int result = next_mprotect.function ? NEXT(mprotect)(start, bytes, protection)
                                      : (int)syscall(SYS_mprotect, start, bytes, protection);
  if (!(protection & PROT_READ) && may_walk_stacks()) {
    ipm_own_stacks_forget();
    ipm_threads_forget_walks();
  }
  return result;
}
