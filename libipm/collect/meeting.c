#include "collect/meeting.h"

#include "base/clock.h"

uint64_t ipm_meeting_patience_ns = 10000000000;

enum { ANNOUNCED = 1, ARRIVED };

static struct ipm_link *neighbour(struct ipm_tree *tree, int at) {
  return at < tree->child_count ? &tree->children[at] : &tree->parent;
}

static int neighbour_count(const struct ipm_tree *tree) { return tree->child_count + !tree->is_root; }

/* An empty message tells one that does not know it yet that its link is broken. */
static void tell_neighbours(struct ipm_tree *tree, char news) {
  for (int at = 0; at < neighbour_count(tree); at++)
    ipm_tree_send(tree, neighbour(tree, at), &news, neighbour(tree, at)->is_broken ? 0 : sizeof news);
}

void ipm_meeting_announce(struct ipm_tree *tree) {
  if (!tree->has_announced) tell_neighbours(tree, ANNOUNCED);
  tree->has_announced = true;
}

static bool is_still_to_come(struct ipm_tree *tree, struct ipm_link *link, uint64_t deadline_ns) {
  static char news; /* a receive that is given up may outlive this call */
  size_t length = sizeof news;
  if (link->is_broken) return false;
  if (!ipm_transfer(tree->channel, IPM_RECEIVING, link->rank, &news, &length, deadline_ns) || !length)
    ipm_tree_break(tree, link);
  return !link->is_broken && news != ARRIVED;
}

void ipm_meeting_attend(struct ipm_tree *tree) {
  bool is_awaited[IPM_FAN_OUT + 1];
  int count = neighbour_count(tree);
  tell_neighbours(tree, ARRIVED);
  for (int at = 0; at < count; at++) is_awaited[at] = is_still_to_come(tree, neighbour(tree, at), 0);
  uint64_t deadline_ns = ipm_clock_ns(CLOCK_MONOTONIC) + ipm_meeting_patience_ns;
  for (int at = 0; at < count; at++)
    if (is_awaited[at]) is_still_to_come(tree, neighbour(tree, at), deadline_ns);
}
