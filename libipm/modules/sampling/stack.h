/* The stack of a thread that a signal has interrupted. The usual sample takes no lock: all threads get theirs on the
 * same tick of the kernel's, and would queue for it. */
#pragma once

#include <ucontext.h>

#include "modules/sampling/tree.h"
#include "stacks/frames.h"

/* What one thread keeps between samples, and its room to work in: the stack that it is on may be small.
 *
 * The program empties the CPU's caches between two samples, so a sample costs what it reads. Recent answers lie here
 * side by side, which spares the scattered tables that they came from. */
struct ipm_stack_reader {
  uint64_t generation; /* of the binaries, when the answers were learnt */
  struct ipm_recent_answers {
    size_t place_count, function_count;
    struct ipm_running_function functions[24];
    struct ipm_recent_frame {
      uintptr_t address;
      union ipm_frame frame;
      uint64_t word; /* as the tree holds it */
    } frames[128];
  } recent;
  struct ipm_place places[8];
  struct ipm_walker walker;
  struct ipm_walk walk;
};

/* Fills in the sample's function, detail and callers. It has its call already. */
void ipm_read_interrupted_stack(struct ipm_stack_reader *reader, const ucontext_t *context, struct ipm_sample *sample);
