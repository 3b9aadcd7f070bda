#include "loader/overwrite.h"

#include <sys/mman.h>
#include <unistd.h>

#include "base/lock.h"
#include "base/number.h"

/* What the loader has made of the word's page. It seals only the whole pages of PT_GNU_RELRO. */
static int protection_of(const struct ipm_file *file, uintptr_t word, uintptr_t page_end) {
  int protection = PROT_NONE;
  struct ipm_reader reader = {0};
  ElfW(Phdr) segment;
  for (size_t at = 0; ipm_file_segment(file, &reader, at, &segment); at++) {
    uintptr_t start = segment.p_vaddr, end = start + segment.p_memsz;
    if (segment.p_type == PT_GNU_RELRO && page_end > start && page_end <= end) return PROT_READ;
    if (segment.p_type == PT_LOAD && word >= start && word < end)
      protection = PROT_READ | (segment.p_flags & PF_W ? PROT_WRITE : 0) | (segment.p_flags & PF_X ? PROT_EXEC : 0);
  }
  return protection;
}

/* Code may share the page, and another thread may be running it. */
bool ipm_overwrite(struct ipm_file *file, const void *word, uintptr_t value) {
  IPM_LOCKED();
  uintptr_t page_bytes = getpagesize(), page = (uintptr_t)word - (uintptr_t)word % page_bytes;
  if (!file->header_count && !ipm_file_read_headers(file)) return false;
  int protection = protection_of(file, (uintptr_t)word, page + page_bytes);
  if (protection == PROT_NONE || mprotect((void *)page, page_bytes, protection | PROT_WRITE) != 0) return false;
  atomic_store_explicit((_Atomic uintptr_t *)word, value, memory_order_release);
  mprotect((void *)page, page_bytes, protection);
  return true;
}
