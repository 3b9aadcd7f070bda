/* Backs the store with a file, FOLDER/ipm-COOKIE.RANK.spool, that outlives a killed rank.
 *
 * No descriptor stays open. The file is flocked, and the mapping keeps that lock for as long as the rank
 * lives, which tells a reader whether it does. Blocks are allocated before they are touched, since touching
 * a hole on a full disk raises SIGBUS. */
#pragma once

#include "store/records.h"

#define IPM_SPOOL_PREFIX "ipm-"
#define IPM_SPOOL_SUFFIX ".spool"
#define IPM_SPOOL_NAME IPM_SPOOL_PREFIX "%s.%d" IPM_SPOOL_SUFFIX /* of a cookie and a rank */
#define IPM_PARTS_SUFFIX ".parts"

enum { IPM_SPOOL_STEP = 128 << 10 }; /* a multiple of every page size */

/* Copies the store into a new file, and maps that in its place. Returns 0 or an errno. Needs the lock, and no
 * thread may be writing to the store without it. */
int ipm_spool_attach(const char *folder, struct ipm_store_header *store, size_t capacity, const struct ipm_rank *rank);

/* Makes the store's first bytes safe to touch; on a full disk the rest goes on in memory. Needs the lock. */
bool ipm_spool_make_room(size_t bytes);

/* Gives the file the name that the rank's cookie now calls for. Returns 0 or an errno. */
int ipm_spool_rename(const struct ipm_rank *rank);

/* Whether a file holds the store under its name. */
bool ipm_spool_exists(void);
void ipm_spool_remove(void);

/* For a forked child, which must neither write to its parent's spool nor keep it looking alive. */
void ipm_spool_detach(void);
