/* The tree over which ranks talk, on a private communicator. Each rank heads a run of ranks that starts with itself,
 * so a walk from the root meets them in order, and no rank's memory or connections grow with the job. */
#pragma once

#include "modules/mpi/backend/abi.h"

#pragma GCC visibility push(hidden)

enum { FAN_OUT = 32 };
enum tag { WHOLE, CHUNK, LAST_CHUNK };

extern struct tree {
  MPI_Comm comm;
  int parent, children[FAN_OUT], child_count; /* the root's parent is -1 */
} tree;

void tree_find_place(int rank, int ranks);

/* Synchronous, so that a parent never holds more than one message of each child. */
void tree_send_up(enum tag tag, const void *bytes, size_t length);

/* For small messages that the children are waiting for. */
void tree_send_down(const void *bytes, size_t length);

bool tree_receive(int rank, void *bytes, size_t room, MPI_Status *status);

/* Collective: gives every rank the root's bytes. */
void tree_share(void *bytes, size_t length);

#pragma GCC visibility pop
