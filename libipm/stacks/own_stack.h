/* The part of the thread's own stack that is known to be readable.
 *
 * A thread may also run on a stack of the program's making, as a coroutine or a signal handler does. Nothing says where
 * that ends, and it may be unmapped and mapped anew at any time. */
#pragma once

#include "base/peek.h"

/* If `stack` lies lower than any before it, this asks the kernel whether the own stack reaches that far. */
struct ipm_span ipm_own_stack(uintptr_t stack);

/* Some memory has been protected, and may lie in any thread's stack. */
void ipm_own_stacks_forget(void);
