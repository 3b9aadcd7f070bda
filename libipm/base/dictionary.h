/* uthash, set up for use under the lock: it calls no malloc, and an entry that finds no memory is just left out. */
#pragma once

#include "base/memory.h"

#define uthash_malloc(bytes) ipm_allocate(bytes)
#define uthash_free(pointer, bytes) /* a table doubles, so all that it outgrows is less than what it keeps */
#define HASH_NONFATAL_OOM 1

#if !__has_include(<uthash.h>)
#error "uthash.h is missing: install uthash-dev (Debian, Ubuntu) or uthash-devel, or name its folder in CPATH"
#endif
#include <uthash.h>
