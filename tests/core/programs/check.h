/* What the unit tests share: a check, and random numbers that are the same in every run. */
#pragma once

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define CHECK(condition) ((condition) ? (void)0 : check_failed(#condition, __FILE__, __LINE__))

static inline void check_failed(const char *condition, const char *file, int line) {
  fprintf(stderr, "%s:%d: not so: %s\n", file, line, condition);
  abort();
}

static inline uint64_t random_below(uint64_t limit) {
  static __thread uint64_t state = 1;
  state = state * 6364136223846793005ULL + 1442695040888963407ULL;
  return (state >> 16) % limit;
}
