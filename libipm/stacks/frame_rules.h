/* Reads from a binary's .eh_frame how to get from one stack frame to its caller's.
 *
 * libunwind would do this, but it keeps a pipe open in the program, takes a cache of 256 kB per thread, and costs
 * several times a call's whole budget. With each address's rule read once and kept, a frame costs two loads, so
 * every call gets its exact site. Only the forms that compilers write are read; at any other, the walk stops. The tests
 * check the result against libunwind's. */
#pragma once

#include "base/peek.h"

/* How the caller's stack pointer, the CFA, is found. */
enum ipm_rule_kind {
  IPM_NO_RULE = 1,
  IPM_OUTERMOST,  /* a thread's first frame, which has no caller */
  IPM_FROM_STACK, /* the stack pointer plus the offset */
  IPM_FROM_FRAME, /* the frame pointer plus the offset */
  IPM_REALIGNED,  /* it is saved the offset below the frame pointer, which points at the caller's */
};

/* The return address and the frame pointer are saved some bytes below the CFA. */
struct ipm_unwind_rule {
  enum ipm_rule_kind kind;
  int64_t offset;
  int64_t return_below, frame_pointer_below; /* the latter is 0 if the register is not saved there */
};

/* `index` is the binary's .eh_frame_hdr, or 0. Whatever it holds or leads to, this does not fault. What lies in
 * `lasting` is read directly. */
struct ipm_unwind_rule ipm_unwind_rule_at(uintptr_t index, struct ipm_span lasting, uintptr_t return_address);

struct ipm_running_function {
  uintptr_t start; /* 0 where no rule covers the instruction */
  struct ipm_unwind_rule rule;
  bool keeps_return_in_register; /* then the rule has only the offset of the CFA from the stack pointer */
  struct ipm_span alike;         /* the instructions around it of which all this is true */
};

/* The same for an instruction at which a thread was interrupted. */
struct ipm_running_function ipm_function_running_at(uintptr_t index, struct ipm_span lasting, uintptr_t instruction);
