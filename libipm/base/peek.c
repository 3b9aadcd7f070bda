#include "base/peek.h"

#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#include "base/number.h"

/* The kernel reads the mask before it looks at the invalid `how`, so this changes nothing and says whether the page
 * can be read. No container forbids it. */
bool ipm_page_is_readable(uintptr_t address) {
  enum { MASK_BYTES = 8 };
  IPM_KEEP_ERRNO();
  uintptr_t aligned = address - address % MASK_BYTES;
  return aligned && syscall(SYS_rt_sigprocmask, -1, aligned, NULL, MASK_BYTES) == -1 && errno == EINVAL;
}

/* Where process_vm_readv is forbidden, the page could still go between the test and the copy. */
__attribute__((no_sanitize("address", "thread"))) static bool copy_block(uint8_t *to, uintptr_t from, size_t bytes) {
  IPM_KEEP_ERRNO();
  struct iovec local = {to, bytes}, remote = {(void *)from, bytes};
  if (syscall(SYS_process_vm_readv, syscall(SYS_gettid), &local, 1UL, &remote, 1UL, 0UL) == (long)bytes) return true;
  if (errno == EFAULT || !ipm_page_is_readable(from)) return false;
  for (size_t at = 0; at < bytes; at++) to[at] = ((const volatile uint8_t *)from)[at];
  return true;
}

static bool load_block(struct ipm_reader *reader, uintptr_t block) {
  if (!block || block != reader->block)
    reader->block = copy_block(reader->bytes, block, sizeof reader->bytes) ? block : 0;
  return reader->block != 0;
}

bool ipm_peek(struct ipm_reader *reader, uintptr_t address, void *to, size_t bytes) {
  if (reader->is_direct || (address >= reader->lasting.start && bytes <= ipm_growth(address, reader->lasting.end))) {
    memcpy(to, (const void *)address, bytes);
    return true;
  }
  for (size_t done = 0, part; done < bytes; done += part) {
    size_t offset = (address + done) % sizeof reader->bytes;
    part = sizeof reader->bytes - offset < bytes - done ? sizeof reader->bytes - offset : bytes - done;
    if (!load_block(reader, address + done - offset)) {
      memset(to, 0, bytes);
      reader->has_failed = true;
      return false;
    }
    memcpy((char *)to + done, reader->bytes + offset, part);
  }
  return true;
}

void ipm_peek_text(struct ipm_reader *reader, uintptr_t address, char *to, size_t room) {
  size_t length = 0;
  while (length + 1 < room && IPM_PEEK(reader, address + length, &to[length]) && to[length]) length++;
  to[length] = '\0';
}
