#include "collect/tree.h"

#include <sched.h>

#include "base/clock.h"

struct ipm_tree ipm_tree_new(const struct ipm_channel *channel, int rank, int ranks) {
  struct ipm_tree tree = {.channel = channel, .is_root = rank == 0};
  for (int first = 0, end = ranks;;) {
    int span = (end - first - 1 + IPM_FAN_OUT - 1) / IPM_FAN_OUT;
    if (first == rank) {
      for (int child = first + 1; child < end; child += span) tree.children[tree.child_count++].rank = child;
      return tree;
    }
    tree.parent.rank = first;
    first += 1 + (rank - first - 1) / span * span;
    if (first + span < end) end = first + span;
  }
}

/* MPI_Wait would spin, and starve the very rank that it waits for where they share a core. */
static void pause_politely(uint64_t waiting_since) {
  enum { YIELDING_NS = 200000, LONGEST_NAP_NS = 1000000 };
  long nap = (long)(ipm_clock_ns(CLOCK_MONOTONIC) - waiting_since) / 8;
  if (nap < YIELDING_NS / 8)
    sched_yield();
  else
    nanosleep(&(struct timespec){0, nap < LONGEST_NAP_NS ? nap : LONGEST_NAP_NS}, NULL);
}

static enum ipm_progress start(const struct ipm_channel *channel, enum ipm_direction direction, int rank,
                               const void *bytes, size_t length) {
  return channel->start(direction, rank, (void *)bytes, length) ? IPM_PENDING : IPM_FAILED;
}

bool ipm_transfer(const struct ipm_channel *channel, enum ipm_direction direction, int rank, const void *bytes,
                  size_t *length, uint64_t deadline_ns) {
  uint64_t since = ipm_clock_ns(CLOCK_MONOTONIC);
  enum ipm_progress progress = start(channel, direction, rank, bytes, *length);
  while (progress == IPM_PENDING && (progress = channel->poll(direction, length)) == IPM_PENDING) {
    if (deadline_ns && ipm_clock_ns(CLOCK_MONOTONIC) > deadline_ns) break;
    pause_politely(since);
  }
  return progress == IPM_DONE;
}

void ipm_tree_send(const struct ipm_tree *tree, const struct ipm_link *link, const void *bytes, size_t length) {
  enum { TRIES = 3 };
  for (int try = 0; try < TRIES; try++)
    if (ipm_transfer(tree->channel, IPM_SENDING, link->rank, bytes, &length, 0)) return;
}

void ipm_tree_break(const struct ipm_tree *tree, struct ipm_link *link) {
  ipm_tree_send(tree, link, "", 0);
  link->is_broken = true;
}

static size_t note_result(const struct ipm_tree *tree, struct ipm_link *link, size_t length) {
  if (!length && link == &tree->parent) ipm_tree_send(tree, link, "", 0);
  link->is_broken = !length;
  return length;
}

size_t ipm_tree_receive(const struct ipm_tree *tree, struct ipm_link *link, void *bytes, size_t room) {
  if (link->is_broken) return 0;
  return note_result(tree, link, ipm_transfer(tree->channel, IPM_RECEIVING, link->rank, bytes, &room, 0) ? room : 0);
}

bool ipm_tree_ask(struct ipm_tree *tree, const void *bytes, size_t length, void *answer, size_t room) {
  if (tree->parent.is_broken) return false;
  uint64_t since = ipm_clock_ns(CLOCK_MONOTONIC);
  enum ipm_progress sending = start(tree->channel, IPM_SENDING, tree->parent.rank, bytes, length);
  enum ipm_progress receiving = start(tree->channel, IPM_RECEIVING, tree->parent.rank, answer, room);
  while (receiving == IPM_PENDING) {
    if (sending == IPM_PENDING) sending = tree->channel->poll(IPM_SENDING, &length);
    if (sending == IPM_FAILED) {
      ipm_tree_send(tree, &tree->parent, "", 0);
      sending = IPM_DONE;
    }
    if ((receiving = tree->channel->poll(IPM_RECEIVING, &room)) == IPM_PENDING) pause_politely(since);
  }
  return note_result(tree, &tree->parent, receiving == IPM_DONE ? room : 0) > 0;
}

void ipm_tree_tell(const struct ipm_tree *tree, const void *bytes, size_t length) {
  for (int at = 0; at < tree->child_count; at++) ipm_tree_send(tree, &tree->children[at], bytes, length);
}
