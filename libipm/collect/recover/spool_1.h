/* Spools of format 1, which are rewritten in the present format before they are read. */
#pragma once

#include <stddef.h>

/* Replaces a store of format 1, which came from malloc, and leaves any other alone. Returns NULL, or what is wrong. */
const char *upgrade_spool_1(void **store, size_t *bytes);
