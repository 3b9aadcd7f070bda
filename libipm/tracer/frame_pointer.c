#include "tracer/frame_pointer.h"

#include <string.h>

#ifdef __x86_64__

/* Where an instruction that ends here, with a distance of 32 bits, leads. */
static uintptr_t target_before(const struct process *process, uintptr_t end) {
  int32_t distance;
  return read_memory(process, end - sizeof distance, &distance, sizeof distance) ? end + distance : 0;
}

/* A stub of the PLT jumps through a slot, with or without marks of the CPU's protections in front. */
static uintptr_t behind_stub(const struct process *process, uintptr_t stub) {
  enum { LONGEST_MARKS = 5, JUMP_BYTES = 6 };
  uint8_t code[LONGEST_MARKS + 2];
  uintptr_t target = 0;
  const uint8_t *jump = read_memory(process, stub, code, sizeof code) ? memmem(code, sizeof code, "\xff\x25", 2) : NULL;
  if (jump) read_memory(process, target_before(process, stub + (jump - code) + JUMP_BYTES), &target, sizeof target);
  return target;
}

static bool returns_from(const struct process *process, uintptr_t address, uintptr_t function) {
  enum { CALL = 0xe8, CALL_BYTES = 5 };
  uint8_t code = 0;
  if (!code_at(process, address) || !read_memory(process, address - CALL_BYTES, &code, 1) || code != CALL) return false;
  uintptr_t target = target_before(process, address);
  return target == function || behind_stub(process, target) == function;
}

/* It points at the word below the return address, and that follows a call of this very function. */
uintptr_t find_frame_pointer(const struct process *process, uintptr_t function, uintptr_t stack) {
  enum { LARGEST_FRAME = 1 << 20 };
  uintptr_t words[2];
  for (uintptr_t at = (stack + sizeof words - 1) / sizeof words * sizeof words;
       at < stack + LARGEST_FRAME && read_memory(process, at, words, sizeof words); at += sizeof words)
    if (returns_from(process, words[1], function)) return at;
  return 0;
}

#else

uintptr_t find_frame_pointer(const struct process *process, uintptr_t function, uintptr_t stack) {
  (void)process, (void)function, (void)stack;
  return 0;
}

#endif
