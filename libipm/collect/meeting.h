/* How the ranks meet for the merge. A rank may compute for hours after the others have ended, so they wait for it
 * without limit. But one that has begun to end may never get here: a callback of the program's can fail, or the rank
 * can exit. */
#pragma once

#include "collect/tree.h"

extern uint64_t ipm_meeting_patience_ns;

/* Tells the neighbours in the tree that this rank has begun to end. */
void ipm_meeting_announce(struct ipm_tree *tree);

/* Waits for the neighbours, and breaks the links to those that stay away for that long after their announcement. */
void ipm_meeting_attend(struct ipm_tree *tree);
