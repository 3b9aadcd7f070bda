#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Not getrusage, whose peak includes the launcher's process before exec. */
static inline void print_peak(void) {
  char line[256];
  FILE *status = fopen("/proc/self/status", "r");
  if (!status) abort();
  while (fgets(line, sizeof line, status)) {
    if (strncmp(line, "VmHWM:", 6) == 0) printf("peak_kib %ld\n", strtol(line + 6, NULL, 10));
    if (strncmp(line, "RssFile:", 8) == 0) printf("code_kib %ld\n", strtol(line + 8, NULL, 10));
  }
  fclose(status);
}
