/* A way for the ranks of a job to send each other bytes. It is all that the merge knows of MPI. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum ipm_direction { IPM_SENDING, IPM_RECEIVING };
enum ipm_progress { IPM_PENDING, IPM_DONE, IPM_FAILED };

/* The ranks that lack the library. */
struct ipm_absent {
  int count;
  int *ranks; /* ascending */
};

/* One transfer in each direction can be under way. Messages between two ranks keep their order. */
struct ipm_channel {
  /* Gives up any earlier transfer in that direction. For a receive, `length` is the room. */
  bool (*start)(enum ipm_direction direction, int rank, void *bytes, size_t length);
  /* Never waits. Sets `length` when a receive is done. */
  enum ipm_progress (*poll)(enum ipm_direction direction, size_t *length);
  /* Until this, the program's own receives could take a message, and ranks have the world's numbers. Afterwards they
   * are numbered without the absent ones. Collective over those that are present. */
  bool (*make_private)(struct ipm_absent absent);
  void (*close)(void);
};
