/* The calling thread's Python frames, as stacks/scripts.h asks for them. Nothing of the interpreter's is changed, and
 * neither the GIL nor any lock of its own is taken. */
#pragma once

#include "stacks/scripts.h"

size_t ipm_python_list_for_site(uint64_t frames[IPM_SCRIPT_SITE_DEPTH], size_t least);
bool ipm_python_extend_walk(struct ipm_walk_place *place, struct ipm_walk *walk);
size_t ipm_python_list_for_sample(uint64_t *frames, size_t room);
