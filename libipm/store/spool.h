/* Backs the store with a file, FOLDER/ipm-COOKIE.RANK.spool, that outlives a killed rank.
 *
 * No descriptor stays open. The file is flocked, and the mapping keeps that lock for as long as the rank
 * lives, which tells a reader whether it does. Blocks are allocated before they are touched, since touching
 * a hole on a full disk raises SIGBUS. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#define IPM_SPOOL_PREFIX "ipm-"
#define IPM_SPOOL_SUFFIX ".spool"

enum { IPM_SPOOL_STEP = 128 << 10 }; /* a multiple of every page size */

/* Moves the store into a new file. Returns 0, or the errno that leaves it in memory. */
int ipm_spool_attach(const char *folder);

/* Makes the store's first bytes safe to touch; on a full disk the rest goes on in memory. Needs the lock. */
bool ipm_spool_make_room(size_t bytes);

void ipm_spool_remove(void);
bool ipm_spool_is_mapped(void);
void ipm_spool_forget(void);
