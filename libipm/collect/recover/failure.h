/* How ipm-recover gives up. */
#pragma once

#include <stdio.h>
#include <stdlib.h>

/* Says why, and exits with status 2. */
#define FAIL(format, ...)                                        \
  do {                                                           \
    fprintf(stderr, "ipm-recover: " format "\n", ##__VA_ARGS__); \
    exit(2);                                                     \
  } while (0)
