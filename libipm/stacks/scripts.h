/* The frames of a script, which take the place of its interpreter's. The module that knows the interpreter reads them.
 */
#pragma once

#include "stacks/binaries.h"
#include "stacks/walk_cache.h"

enum { IPM_MAX_SCRIPT_FUNCTIONS = IPM_FRAME_ID_MASK + 1, IPM_SCRIPT_SITE_DEPTH = 16 };

/* A list has frames of the calling thread, innermost first. Its length is returned: 0 if it runs no script. */
struct ipm_interpreter {
  bool is_program; /* and no library */

  /* For a call that the interpreter is making: those that lead to the user's own code, and at least `least`. */
  size_t (*list_for_site)(uint64_t frames[IPM_SCRIPT_SITE_DEPTH], size_t least);

  /* This may add the words that decide such a list, with a `least` of 1, to the call's walk. */
  bool (*extend_walk)(struct ipm_walk_place *place, struct ipm_walk *walk);

  /* At any instant: all, and a gap if they do not fit. */
  size_t (*list_for_sample)(uint64_t *frames, size_t room);
};

/* NULL unless the process has one whose frames can be read. It is set once, before the rank records. */
extern const struct ipm_interpreter *_Atomic ipm_interpreter;

static inline bool ipm_owner_runs_scripts(enum ipm_owner owner) {
  const struct ipm_interpreter *interpreter = ipm_interpreter;
  return interpreter && (owner == IPM_OWNER_INTERPRETER || (owner == IPM_OWNER_PROGRAM && interpreter->is_program));
}

/* The frame of a line of a function, whose text is that of an IPM_SCRIPT_FUNCTION; 0 past the limit on functions. */
uint64_t ipm_script_frame(const char *function, uint32_t line);
