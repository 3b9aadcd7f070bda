#include "modules/sampling/kernel.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/utsname.h>

#include "base/base.h"
#include "base/memory.h"
#include "base/paths.h"

#if defined(__aarch64__)
enum { FIRST_RELEASE = 516 };
#else
enum { FIRST_RELEASE = 510 };
#endif

/* Some distributions have added it to older kernels. The option stands early in the file. */
static bool is_configured(const char *release) {
  enum { BYTES = 32 << 10 };
  static const char places[][2][16] = {{"/lib/modules/", "/config"}, {"/boot/config-", ""}};
  char path[128], *text = ipm_pages(BYTES);
  bool is_found = false;
  for (size_t at = 0; text && !is_found && at < IPM_LENGTH(places); at++) {
    stpcpy(stpcpy(stpcpy(path, places[at][0]), release), places[at][1]);
    is_found = ipm_read_file(path, text, BYTES) && strstr(text, "\nCONFIG_POSIX_CPU_TIMERS_TASK_WORK=y");
  }
  if (text) munmap(text, BYTES);
  return is_found;
}

bool ipm_kernel_spares_system_calls(void) {
  struct utsname system = {0};
  uname(&system);
  char *end;
  long major = strtol(system.release, &end, 10), minor = *end ? strtol(end + 1, NULL, 10) : 0;
  return major * 100 + minor >= FIRST_RELEASE || is_configured(system.release);
}
