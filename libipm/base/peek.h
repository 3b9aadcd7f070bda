/* Reading memory that may be unmapped or protected, or become so meanwhile. Nothing here faults or changes errno. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { IPM_SMALLEST_PAGE = 4096 };

bool ipm_page_is_readable(uintptr_t address);

struct ipm_span {
  uintptr_t start, end;
};

/* Reads through the kernel, and keeps the last block, so that neighbouring reads share a system call. */
struct ipm_reader {
  bool is_direct;          /* the memory is known to be there, so the kernel is not asked */
  struct ipm_span lasting; /* the same is known of this part */
  bool has_failed;         /* some read has */
  uintptr_t block;
  uint8_t bytes[256]; /* few, since a signal handler's stack may be tiny */
};

/* What cannot be read comes as zeros, and the result is false. */
bool ipm_peek(struct ipm_reader *reader, uintptr_t address, void *to, size_t bytes);
#define IPM_PEEK(reader, address, variable) ipm_peek(reader, (uintptr_t)(address), variable, sizeof *(variable))

/* Copies as much as fits and can be read, and terminates it. */
void ipm_peek_text(struct ipm_reader *reader, uintptr_t address, char *to, size_t room);
