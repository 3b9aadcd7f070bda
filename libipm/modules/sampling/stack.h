/* The stack of a thread that a signal has interrupted. The usual sample takes no lock: all threads get theirs on the
 * same tick of the kernel's, and would queue for it. */
#pragma once

#include <ucontext.h>

#include "modules/sampling/tree.h"
#include "stacks/frames.h"

/* What one thread keeps between samples, and its room to work in: the stack that it is on may be small. */
struct ipm_stack_reader {
  uint64_t generation; /* of the binaries, when the places were learnt */
  size_t places_learnt;
  struct ipm_place places[8];
  struct ipm_walker walker;
  struct ipm_walk walk;
};

/* Fills in the sample's function, detail and callers. It has its call already. */
void ipm_read_interrupted_stack(struct ipm_stack_reader *reader, const ucontext_t *context, struct ipm_sample *sample);
