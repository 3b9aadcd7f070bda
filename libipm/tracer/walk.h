/* The stack of another process's first thread. */
#pragma once

#include "tracer/process.h"

enum { MOST_FRAMES = 256 };

struct stack {
  size_t depth;
  /* Innermost first. Each is a return address, or one past the start of the instruction that was running. */
  uintptr_t frames[MOST_FRAMES];
};

/* False, with errno: EAGAIN if the thread never kept still. */
bool take_stack(const struct process *process, struct stack *stack);
