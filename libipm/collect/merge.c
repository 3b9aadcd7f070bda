/* Each rank passes up its own task and then its children's, so tasks reach the file in rank order. They go in chunks
 * that the parent asks for one by one.
 *
 * The parallel writer first sums the tasks' lengths up the tree. The root then makes the file, and each rank tells its
 * children where in it they begin. A rank whose subtree is small enough takes that as before, and writes it there. */
#include "collect/merge.h"

#include "collect/pieces.h"
#include "profile/destination.h"
#include "profile/write.h"
#include "runtime/life_cycle.h"
#include "store/store.h"

/* File systems take a few long writes better than one short write from every rank. */
#ifndef IPM_WRITERS_SHARE_BYTES
#define IPM_WRITERS_SHARE_BYTES (16 << 20)
#endif

struct order {
  enum command {
    SEND_TASKS,
    SEND_MORE,
    WRITE_TASKS,
    WRITTEN,
    NOT_WRITTEN,
    RANKS_LOST
  } command; /* the last three end it */
  /* Only for WRITE_TASKS. */
  uint64_t offset;
  char draft[IPM_DRAFT_PATH_BYTES];
};

struct chunk {
  bool is_last;
  char bytes[IPM_XML_CHUNK_BYTES - sizeof(bool)];
};

struct merge {
  struct ipm_party *party;
  struct ipm_tree *tree;
  const char *trouble;

  struct ipm_snapshot snapshot;
  struct ipm_summary summary;
  struct ipm_pieces pieces;
  uint64_t own_bytes, childs_bytes[IPM_FAN_OUT];
  bool has_failed;    /* a message has, so some of the tasks are lost */
  struct order order; /* the parent's latest */
  struct ipm_destination destination;
  struct chunk outgoing;
  size_t outgoing_bytes;
};

static void sum_up(struct merge *merge) {
  static struct ipm_summary of_child;
  const struct ipm_choices *choices = &merge->party->choices;
  ipm_summary_clear(&merge->summary);
  if (merge->pieces.snapshot) ipm_summary_of_rank(&merge->summary, &merge->snapshot);
  if (choices->writes_in_parallel && choices->log != IPM_NONE)
    merge->summary.task_bytes = merge->own_bytes = ipm_piece_bytes(&merge->pieces, IPM_TASK_PIECE);
  for (int at = 0; at < merge->tree->child_count; at++) {
    if (!ipm_tree_receive(merge->tree, &merge->tree->children[at], &of_child, sizeof of_child)) continue;
    ipm_summary_merge(&merge->summary, &of_child);
    merge->childs_bytes[at] = of_child.task_bytes;
  }
}

static void give_order(struct merge *merge, struct ipm_link *child, enum command command) {
  ipm_tree_send(merge->tree, child, &command, sizeof command);
}

/* Even after a failure it takes the chunk that the child has on its way, so that none is left unreceived. */
static void copy_childs_tasks(struct merge *merge, struct ipm_link *child, struct ipm_sink sink) {
  static struct chunk chunk;
  for (;;) {
    size_t length = ipm_tree_receive(merge->tree, child, &chunk, sizeof chunk);
    merge->has_failed |= !length;
    if (length) sink.deliver(sink.receiver, chunk.bytes, length - offsetof(struct chunk, bytes));
    if (chunk.is_last || merge->has_failed) return;
    give_order(merge, child, SEND_MORE);
  }
}

/* Children whose links broke earlier are in no summary, and are left out. */
static void gather_subtree(struct merge *merge, struct ipm_sink sink) {
  struct ipm_link *children = merge->tree->children, *end = children + merge->tree->child_count;
  for (struct ipm_link *child = children; child < end; child++)
    if (!child->is_broken) give_order(merge, child, SEND_TASKS);
  ipm_piece_write(&merge->pieces, IPM_TASK_PIECE, sink);
  for (struct ipm_link *child = children; child < end; child++)
    if (!child->is_broken) copy_childs_tasks(merge, child, sink);
}

/* The file is open where this rank's task belongs. False if some rank could not write its part. */
static bool share_out_subtree(struct merge *merge) {
  static struct order order = {.command = WRITE_TASKS};
  struct ipm_destination *file = &merge->destination;
  struct ipm_link *children = merge->tree->children;
  size_t length = stpcpy(order.draft, file->draft) + 1 - (char *)&order;
  uint64_t own_end = order.offset = file->offset + merge->own_bytes;
  for (int at = 0; at < merge->tree->child_count; at++) {
    if (children[at].is_broken) continue;
    ipm_tree_send(merge->tree, &children[at], &order, length);
    order.offset += merge->childs_bytes[at];
  }
  ipm_piece_write(&merge->pieces, IPM_TASK_PIECE, ipm_destination_sink(file));
  bool is_whole = file->offset == own_end;
  for (int at = 0; at < merge->tree->child_count; at++) {
    bool has_written = false;
    if (children[at].is_broken) continue;
    merge->has_failed |= !ipm_tree_receive(merge->tree, &children[at], &has_written, sizeof has_written);
    is_whole &= has_written;
  }
  file->offset = order.offset;
  return is_whole;
}

static void ask_for_order(struct merge *merge, const void *bytes, size_t length) {
  if (!ipm_tree_ask(merge->tree, bytes, length, &merge->order, sizeof merge->order)) merge->order.command = RANKS_LOST;
}

static void send_chunk(struct merge *merge, bool is_last) {
  merge->outgoing.is_last = is_last;
  ask_for_order(merge, &merge->outgoing, merge->has_failed ? 0 : offsetof(struct chunk, bytes) + merge->outgoing_bytes);
  merge->outgoing_bytes = 0;
}

static void pass_up(void *receiver, const char *bytes, size_t length) {
  struct merge *merge = receiver;
  while (length && !merge->has_failed) {
    size_t room = sizeof merge->outgoing.bytes - merge->outgoing_bytes, fitting = length < room ? length : room;
    memcpy(merge->outgoing.bytes + merge->outgoing_bytes, bytes, fitting);
    merge->outgoing_bytes += fitting;
    bytes += fitting;
    length -= fitting;
    if (length) send_chunk(merge, false);
    merge->has_failed |= merge->order.command != SEND_MORE;
  }
}

static void send_tasks(struct merge *merge) {
  merge->outgoing_bytes = 0;
  merge->order.command = SEND_MORE;
  gather_subtree(merge, (struct ipm_sink){pass_up, merge});
  if (merge->order.command == SEND_MORE) send_chunk(merge, true);
}

static void write_tasks(struct merge *merge) {
  struct ipm_destination *file = &merge->destination;
  uint64_t end = merge->order.offset + merge->summary.task_bytes;
  bool has_written = ipm_destination_join(file, merge->order.draft, merge->order.offset);
  if (has_written) {
    if (merge->summary.task_bytes > IPM_WRITERS_SHARE_BYTES)
      has_written = share_out_subtree(merge);
    else
      gather_subtree(merge, ipm_destination_sink(file));
    has_written &= ipm_destination_leave(file) && file->offset == end;
  }
  ask_for_order(merge, &has_written, merge->has_failed ? 0 : sizeof has_written);
}

static enum command follow(struct merge *merge) {
  ask_for_order(merge, &merge->summary, ipm_summary_bytes(&merge->summary));
  while (merge->order.command == SEND_TASKS || merge->order.command == WRITE_TASKS)
    (merge->order.command == SEND_TASKS ? send_tasks : write_tasks)(merge);
  return merge->order.command;
}

/* False if another rank could not write there. */
static bool fill_file(struct merge *merge, bool in_parallel) {
  struct ipm_sink sink = ipm_destination_sink(&merge->destination);
  const struct ipm_pieces *pieces = &merge->pieces;
  if (in_parallel)
    ipm_destination_set_size(&merge->destination, ipm_piece_bytes(pieces, IPM_HEAD_PIECE) + merge->summary.task_bytes +
                                                      ipm_piece_bytes(pieces, IPM_TAIL_PIECE));
  ipm_piece_write(pieces, IPM_HEAD_PIECE, sink);
  if (merge->destination.error) return true;
  if (!in_parallel) gather_subtree(merge, sink);
  if (in_parallel && !share_out_subtree(merge)) return false;
  ipm_piece_write(pieces, IPM_TAIL_PIECE, sink);
  return true;
}

/* If the ranks do not all see one place, they send their tasks after all. If it fills up, they do so for the next. */
static bool write_profile(struct merge *merge) {
  bool in_parallel = merge->party->choices.writes_in_parallel;
  while (!merge->has_failed && ipm_destination_open(&merge->destination)) {
    bool is_filled = fill_file(merge, in_parallel);
    in_parallel &= is_filled;
    if (merge->has_failed || !is_filled)
      ipm_destination_discard(&merge->destination);
    else if (ipm_destination_close(&merge->destination))
      return true;
  }
  return false;
}

static enum command lead(struct merge *merge) {
  const struct ipm_party *party = merge->party;
  if (!merge->pieces.snapshot) {
    merge->trouble = "memory ran out, so there is no profile";
    return RANKS_LOST;
  }
  bool is_alone = !merge->tree->channel, shares_outfile = party->is_spawned || (is_alone && ipm_this_rank->rank != 0);
  merge->destination = (struct ipm_destination){.suffix = shares_outfile ? ipm_this_rank->job.cookie : NULL,
                                                .is_compressed = party->choices.compresses};
  bool is_written = party->choices.log != IPM_NONE && write_profile(merge);
  if (!is_alone && merge->summary.ranks < ipm_this_rank->ranks - party->absent.count)
    merge->trouble = "some ranks died or could not take part in the merge, so the profile lacks them";
  if (merge->has_failed) merge->trouble = "a message between the ranks failed, so there is no profile";
  if (party->choices.report != IPM_NONE && ipm_life_leads())
    ipm_banner_print(&merge->summary, &merge->snapshot, party->choices.report == IPM_FULL,
                     is_written ? merge->destination.path : NULL);
  return merge->trouble ? RANKS_LOST : is_written ? WRITTEN : NOT_WRITTEN;
}

struct ipm_outcome ipm_merge(struct ipm_party *party, const struct ipm_store_header *store) {
  static struct merge merge;
  merge.party = party;
  merge.tree = &party->tree;
  merge.trouble = NULL;
  merge.has_failed = false;
  bool has_snapshot = !ipm_snapshot_open(&merge.snapshot, store, SIZE_MAX, true);
  if (has_snapshot) ipm_snapshot_total(&merge.snapshot, IPM_TASK_FINISHED, 0);
  merge.pieces = (struct ipm_pieces){has_snapshot ? &merge.snapshot : NULL, &merge.summary, party->absent,
                                     party->choices.log == IPM_FULL, party->choices.compresses};
  sum_up(&merge);
  enum command last = merge.tree->is_root ? lead(&merge) : follow(&merge);
  if (merge.tree->parent.is_broken)
    merge.trouble = "the rank that should take this one's part of the profile died, or did not answer";
  ipm_tree_tell(merge.tree, &last, sizeof last);
  ipm_snapshot_close(&merge.snapshot);
  return (struct ipm_outcome){last == WRITTEN, last == RANKS_LOST, merge.trouble};
}
