/* Reads from a binary's .eh_frame how to get from one stack frame to its caller's.
 *
 * libunwind would do this, but it keeps a pipe open in the program, takes a cache of 256 kB per thread, and costs
 * several times a call's whole budget. With each address's rule read once and kept, a frame costs two loads, so
 * every call gets its exact site. Only rules of the common form are read; at any other, the walk stops. The tests
 * check the result against libunwind's. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* The caller's stack pointer (the CFA) is the stack or frame pointer plus an offset; its return address and
 * frame pointer are saved some bytes below that. */
struct ipm_unwind_rule {
  bool from_frame_pointer;
  bool is_outermost; /* a thread's first frame, which has no caller and so no rule */
  int64_t cfa_offset;
  int64_t return_below, frame_pointer_below; /* the latter is 0 if the register is untouched */
};

/* `index` is the binary's .eh_frame_hdr. */
bool ipm_unwind_rule_at(const uint8_t *index, uintptr_t return_address, struct ipm_unwind_rule *rule);
