/* The kernel does not tell a sleeping thread's frame pointer, and without it a walk ends at the first frame that has
 * one.
 */
#pragma once

#include "tracer/process.h"

/* That of the function whose frame begins at `stack`. 0 if it was called through a pointer, or not on x86-64. */
uintptr_t find_frame_pointer(const struct process *process, uintptr_t function, uintptr_t stack);
