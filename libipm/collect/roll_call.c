/* The ranks form a binary tree in which each heads a run that starts with itself. A rank adopts the children of an
 * absent child, and so is the one to notice it; the first rank that is present adopts those with no ancestor left. */
#include "collect/roll_call.h"

#include <stdlib.h>

#include "base/base.h"
#include "base/memory.h"

struct run {
  int first, end;
};

struct roll {
  int rank;
  bool (*is_present)(int rank);
  int child_count, *children;
  int absent_count, *absent; /* a message is the count and then the ranks, so one more int of room comes first */
};

static int middle_of(struct run run) { return run.first + 1 + (run.end - run.first) / 2; }

/* NOLINTNEXTLINE(misc-no-recursion): each level halves the run */
static void find_children(struct roll *roll, struct run run) {
  if (run.first >= run.end) return;
  if (run.first != roll->rank && roll->is_present(run.first)) {
    roll->children[roll->child_count++] = run.first;
    return;
  }
  if (run.first != roll->rank) roll->absent[roll->absent_count++] = run.first;
  find_children(roll, (struct run){run.first + 1, middle_of(run)});
  find_children(roll, (struct run){middle_of(run), run.end});
}

/* Returns the parent, or the rank itself if it is the root, and narrows the run to the one that it answers for. */
static int find_parent(const struct roll *roll, struct run *run) {
  int ancestors[32], count = 0, parent = -1;
  struct run own = *run;
  while (own.first != roll->rank) {
    ancestors[count++] = own.first;
    own = roll->rank < middle_of(own) ? (struct run){own.first + 1, middle_of(own)}
                                      : (struct run){middle_of(own), own.end};
  }
  while (count && parent < 0)
    if (roll->is_present(ancestors[--count])) parent = ancestors[count];
  for (int earlier = 0; parent < 0; earlier++)
    if (earlier == roll->rank || roll->is_present(earlier)) parent = earlier;
  if (parent != roll->rank) *run = own;
  return parent;
}

/* Appends the ranks of a message to the list. */
static bool receive_absent(const struct ipm_channel *channel, struct roll *roll, int from, int ranks) {
  int *message = roll->absent + roll->absent_count - 1, overwritten = *message;
  size_t length = (ranks - roll->absent_count + 1UL) * sizeof *message;
  if (!ipm_transfer(channel, IPM_RECEIVING, from, message, &length, 0)) return false;
  roll->absent_count += *message;
  *message = overwritten;
  return true;
}

static bool send_absent(const struct ipm_channel *channel, struct roll *roll, int to) {
  size_t length = (roll->absent_count + 1UL) * sizeof *roll->absent;
  roll->absent[-1] = roll->absent_count;
  return ipm_transfer(channel, IPM_SENDING, to, roll->absent - 1, &length, 0);
}

bool ipm_roll_call(const struct ipm_channel *channel, int rank, int ranks, bool (*is_present)(int rank),
                   struct ipm_absent *absent) {
  static int room_of_small_job[1024];
  size_t room = 2UL * ranks + 1;
  int *numbers = room <= IPM_LENGTH(room_of_small_job) ? room_of_small_job : ipm_pages(room * sizeof *numbers);
  if (!numbers) return false;
  struct roll roll = {rank, is_present, .children = numbers, .absent = numbers + ranks + 1};
  struct run run = {0, ranks};
  int parent = find_parent(&roll, &run);
  find_children(&roll, run);

  bool is_sound = true;
  for (int at = 0; at < roll.child_count; at++) is_sound &= receive_absent(channel, &roll, roll.children[at], ranks);
  if (parent == rank) {
    qsort(roll.absent, roll.absent_count, sizeof *roll.absent, ipm_ascending_ints);
  } else {
    is_sound &= send_absent(channel, &roll, parent);
    roll.absent_count = 0;
    is_sound &= receive_absent(channel, &roll, parent, ranks);
  }
  for (int at = 0; at < roll.child_count; at++) is_sound &= send_absent(channel, &roll, roll.children[at]);
  *absent = (struct ipm_absent){roll.absent_count, roll.absent};
  return is_sound;
}
