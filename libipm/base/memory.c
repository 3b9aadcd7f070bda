#include "base/memory.h"

#include <stdalign.h>
#include <sys/mman.h>

void *ipm_pages_at(void *address, size_t bytes) {
  int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | (address ? MAP_FIXED : 0);
  void *pages = mmap(address, bytes, PROT_READ | PROT_WRITE, flags, -1, 0);
  if (pages == MAP_FAILED) return NULL;
  madvise(pages, bytes, MADV_NOHUGEPAGE); /* or the first touch may cost 2 MB */
  return pages;
}

void *ipm_pages(size_t bytes) { return ipm_pages_at(NULL, bytes); }

void *ipm_allocate(size_t bytes) {
  enum { BLOCK_BYTES = 64 << 10 };
  static alignas(max_align_t) char first_block[BLOCK_BYTES]; /* so that a rank that is short of memory can start */
  static char *next = first_block;
  static size_t left = BLOCK_BYTES;
  bytes += -bytes % alignof(max_align_t);
  if (bytes > BLOCK_BYTES) return ipm_pages(bytes);
  if (bytes > left) {
    char *block = ipm_pages(BLOCK_BYTES);
    if (!block) return NULL;
    next = block;
    left = BLOCK_BYTES;
  }
  left -= bytes;
  next += bytes;
  return next - bytes;
}
