/* Finds the ranks that lack the library. It talks over the program's own communicator, but only to ranks that the
 * launcher has vouched for, and all of its messages are received before any of those ranks returns to the program. */
#pragma once

#include "collect/tree.h"

/* Collective over the ranks that are present; each gets the same answer. A rank asks about three others, and about
 * those that are absent next to it. False if a message failed or memory ran out. */
bool ipm_roll_call(const struct ipm_channel *channel, int rank, int ranks, bool (*is_present)(int rank),
                   struct ipm_absent *absent);
