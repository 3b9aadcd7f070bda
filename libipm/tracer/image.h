/* A file that another process has loaded. All is read from memory, since the file may have been replaced. */
#pragma once

#include "tracer/process.h"

struct image {
  uintptr_t base;
  uintptr_t unwind_index; /* its .eh_frame_hdr, or 0 */
  char build_id[72];
};

/* Code that was made at run time has no headers, and so only a base. */
struct image image_of(const struct process *process, const struct mapping *code);
