#include "loader/next.h"

#include <dlfcn.h>

/* The oldest version of the loader's functions, which every glibc has. */
#if defined(__aarch64__)
#define FIRST_VERSION "GLIBC_2.17"
#else
#define FIRST_VERSION "GLIBC_2.2.5"
#endif

/* NOLINTNEXTLINE(bugprone-reserved-identifier): the linker's names for the ends of a section */
extern struct ipm_next __start_ipm_next[], __stop_ipm_next[];

/* Asking by version passes over this library's own. Before glibc 2.34, libdl may lie ahead of it. */
IPM_BEFORE_SANITIZERS ipm_dlsym_function *ipm_glibc_dlsym(void) {
  static ipm_dlsym_function *volatile function;
  if (!function) function = (ipm_dlsym_function *)dlvsym(RTLD_NEXT, "dlsym", FIRST_VERSION);
  if (!function) function = (ipm_dlsym_function *)dlvsym(RTLD_DEFAULT, "dlsym", FIRST_VERSION);
  return function;
}

void *ipm_dlsym(void *handle, const char *name) {
  IPM_KEEP_ERRNO();
  void *address = ipm_glibc_dlsym()(handle, name);
  if (!address) dlerror();
  return address;
}

void *ipm_next_look_up(struct ipm_next *next) {
  IPM_KEEP_ERRNO();
  void *function = ipm_glibc_dlsym()(RTLD_NEXT, next->name);
  if (!function) function = dlvsym(RTLD_DEFAULT, next->name, FIRST_VERSION);
  next->function = function;
  return function;
}

/* Not left to first use: dlsym takes the loader's lock, is unsafe in a signal handler, and frees the text of
 * dlerror(), which the program may just be printing. */
__attribute__((constructor)) static void look_up_all(void) {
  for (struct ipm_next *next = __start_ipm_next; next < __stop_ipm_next; next++) ipm_next_look_up(next);
  dlerror();
}
