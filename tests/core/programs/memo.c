/* Busy call paths stop missing the memo, wherever the loader has put them, and are never taken for each other. */
#include "check.h"
#include "core/job.h"
#include "core/thread.h"

enum { LAYOUTS = 300, PATHS = 6, CALLS = 7000, SETTLING_CALLS = 6000 };

static const uintptr_t return_into_main = 0x555555555123;

struct path {
  uintptr_t address, stack;
};

static bool is_recalled(struct ipm_thread *thread, struct path path, uint32_t site) {
  uint64_t salt = ipm_get(&thread->memo_salt);
  uint32_t recalled = salt ? ipm_memo_recall(thread->memo, ipm_memo_tag(salt, path.address, path.stack), 0) : 0;
  CHECK(recalled == 0 || recalled == site);
  if (recalled) return true;
  struct ipm_walk walk = {.site = site, .count = 1, .words = {{&return_into_main, return_into_main}}};
  ipm_thread_keep_walk(thread, path.address, path.stack, &walk);
  return false;
}

int main(void) {
  ipm_job_prepare();
  ipm_job_describe(0, 1, "none");
  ipm_job_begin(0);
  for (uint32_t layout = 0; layout < LAYOUTS; layout++) {
    struct path paths[PATHS];
    for (int at = 0; at < PATHS; at++)
      paths[at] = (struct path){0x7f0000000000 + random_below(1 << 24), 0x7ffd00000000 + 16 * random_below(1 << 20)};
    for (uint32_t call = 0; call < CALLS; call++)
      CHECK(is_recalled(ipm_thread_self(), paths[call % PATHS], 1 + layout * PATHS + call % PATHS) ||
            call < SETTLING_CALLS);
  }
}
