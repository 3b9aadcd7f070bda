#include "loader/next.h"

#include <dlfcn.h>

/* NOLINTNEXTLINE(bugprone-reserved-identifier): the linker's names for the ends of a section */
extern struct ipm_next __start_ipm_next[], __stop_ipm_next[];

void *ipm_next_look_up(struct ipm_next *next) {
  IPM_KEEP_ERRNO();
  void *function = dlsym(RTLD_NEXT, next->name);
  next->function = function;
  return function;
}

/* Not left to first use: dlsym is unsafe in a signal handler, and frees the text of dlerror(), which the
 * program may just be printing. */
__attribute__((constructor)) static void look_up_all(void) {
  for (struct ipm_next *next = __start_ipm_next; next < __stop_ipm_next; next++) ipm_next_look_up(next);
  dlerror();
}
