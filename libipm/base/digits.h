/* Numbers as text where stdio will not do: in a signal handler, or on a tiny stack. */
#pragma once

#include <stdint.h>

/* Terminates the text, and returns its end. */
static inline char *ipm_put_digits(char *text, uint32_t number) {
  char *end = text + 1;
  for (uint32_t rest = number / 10; rest; rest /= 10) end++;
  *end = '\0';
  for (char *at = end; at > text; number /= 10) *--at = (char)('0' + number % 10);
  return end;
}

/* The number after the first space, or 0. */
static inline uint64_t ipm_second_number(const char *text) {
  uint64_t number = 0;
  while (*text && *text++ != ' ') continue;
  for (; *text >= '0' && *text <= '9'; text++) number = number * 10 + (*text - '0');
  return number;
}
