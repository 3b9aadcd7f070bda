/* The tree over which ranks talk. Each rank heads a run of ranks that starts with itself, so a walk from the root meets
 * them in order, and no rank's memory or connections grow with the job.
 *
 * A failed message must leave no rank waiting. So a rank that cannot send or receive tells its parent with an empty
 * message, a link that has failed is never listened to again, and no rank waits for its parent to take a message. */
#pragma once

#include <stdint.h>

#include "collect/channel.h"

#ifndef IPM_FAN_OUT
#define IPM_FAN_OUT 32
#endif

struct ipm_link {
  int rank;
  bool is_broken;
};

struct ipm_tree {
  const struct ipm_channel *channel; /* NULL for a rank that is alone */
  bool is_root, has_announced;
  struct ipm_link parent, children[IPM_FAN_OUT];
  int child_count;
};

/* Waits for one message to go or come, but not past a deadline of CLOCK_MONOTONIC that is other than 0. */
bool ipm_transfer(const struct ipm_channel *channel, enum ipm_direction direction, int rank, const void *bytes,
                  size_t *length, uint64_t deadline_ns);

struct ipm_tree ipm_tree_new(const struct ipm_channel *channel, int rank, int ranks);

/* For a small message that the other rank is waiting for. */
void ipm_tree_send(const struct ipm_tree *tree, const struct ipm_link *link, const void *bytes, size_t length);

/* Gives up a link, and tells the other rank. */
void ipm_tree_break(const struct ipm_tree *tree, struct ipm_link *link);

/* Returns the message's length, or 0 if the link is broken. */
size_t ipm_tree_receive(const struct ipm_tree *tree, struct ipm_link *link, void *bytes, size_t room);

/* Sends the parent a message, and waits for its answer. An empty one reports a failure. False if the link is broken. */
bool ipm_tree_ask(struct ipm_tree *tree, const void *bytes, size_t length, void *answer, size_t room);

/* Sends a small message to every child. */
void ipm_tree_tell(const struct ipm_tree *tree, const void *bytes, size_t length);
