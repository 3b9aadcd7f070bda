/* Holds a process's first thread still, in ways that the program cannot notice. */
#pragma once

#include "tracer/process.h"

/* A thread that sleeps is never stopped. That would end many a system call early, and any at all if a sample fell due
 * as it woke. The kernel tells this much without waking it. */
struct sleep {
  uintptr_t stack, instruction; /* 0 if it runs */
  char text[256];               /* changes when the thread moves on */
};

struct sleep sleep_of(const struct process *process);

/* False, with errno, if tracing is refused or the process is gone. If the caller dies, the kernel lets the thread go.
 */
bool stop_thread(const struct process *process, int *signal);

/* `signal` is the one that was on its way to the thread as it stopped, or 0. */
void release_thread(const struct process *process, int signal);
