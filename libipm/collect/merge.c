/* Each rank passes up its own XML and then its children's, so tasks reach the file in rank order. It goes in chunks
 * that the parent asks for one by one; one that is not full is the last. */
#include "collect/merge.h"

#include "profile/destination.h"
#include "profile/rank_list.h"
#include "profile/write.h"
#include "runtime/life_cycle.h"
#include "store/store.h"

/* The last three end the merge. */
enum order { SEND_XML, SEND_MORE, WRITTEN, NOT_WRITTEN, RANKS_LOST };

struct merge {
  struct ipm_party *party;
  struct ipm_tree *tree;
  const char *trouble;

  struct ipm_snapshot snapshot;
  bool has_snapshot;
  bool has_failed;  /* some of the XML is lost */
  enum order order; /* the parent's latest */
  struct ipm_summary summary;
  struct ipm_xml xml;
};

static void sum_up(struct merge *merge) {
  static struct ipm_summary of_child;
  ipm_summary_clear(&merge->summary);
  if (merge->has_snapshot) ipm_summary_of_rank(&merge->summary, &merge->snapshot);
  for (int at = 0; at < merge->tree->child_count; at++)
    if (ipm_tree_receive(merge->tree, &merge->tree->children[at], &of_child, sizeof of_child))
      ipm_summary_merge(&merge->summary, &of_child);
}

static void give_order(struct merge *merge, struct ipm_link *child, enum order order) {
  ipm_tree_send(merge->tree, child, &order, sizeof order);
}

/* Even after a failure it takes the chunk that the child has on its way, so that none is left unreceived. */
static void copy_childs_xml(struct merge *merge, struct ipm_link *child) {
  static char chunk[IPM_XML_CHUNK_BYTES];
  for (;;) {
    size_t length = ipm_tree_receive(merge->tree, child, chunk, sizeof chunk);
    merge->has_failed |= !length;
    ipm_xml_bytes(&merge->xml, chunk, length);
    if (length < sizeof chunk || merge->has_failed) return;
    give_order(merge, child, SEND_MORE);
  }
}

/* Leaves the last chunk in the buffer. Children whose links broke earlier are in no summary, and are left out. */
static void write_subtree(struct merge *merge) {
  struct ipm_link *children = merge->tree->children, *end = children + merge->tree->child_count;
  for (struct ipm_link *child = children; child < end; child++)
    if (!child->is_broken) give_order(merge, child, SEND_XML);
  if (merge->has_snapshot) ipm_write_profile_task(&merge->xml, &merge->snapshot, merge->party->choices.log == IPM_FULL);
  for (struct ipm_link *child = children; child < end; child++)
    if (!child->is_broken) copy_childs_xml(merge, child);
}

static void ask_for_order(struct merge *merge, const void *bytes, size_t length) {
  if (!ipm_tree_ask(merge->tree, bytes, length, &merge->order, sizeof merge->order)) merge->order = RANKS_LOST;
}

static void pass_up(void *receiver, const char *bytes, size_t length) {
  struct merge *merge = receiver;
  if (!merge->has_failed) ask_for_order(merge, bytes, length);
  merge->has_failed |= merge->order != SEND_MORE;
}

static enum order follow(struct merge *merge) {
  merge->xml.deliver = pass_up;
  merge->xml.receiver = merge;
  ask_for_order(merge, &merge->summary, ipm_summary_bytes(&merge->summary));
  while (merge->order == SEND_XML) {
    merge->xml.used = 0;
    merge->order = SEND_MORE;
    write_subtree(merge);
    /* The last chunk may be neither empty nor full. */
    if (merge->xml.used % IPM_XML_CHUNK_BYTES == 0) ipm_xml_raw(&merge->xml, "\n");
    if (merge->order == SEND_MORE) ask_for_order(merge, merge->xml.buffer, merge->has_failed ? 0 : merge->xml.used);
  }
  return merge->order;
}

static void write_absent(struct ipm_xml *xml, struct ipm_absent absent) {
  struct ipm_rank_list list = {.xml = xml, .why = "unprofiled"};
  for (int at = 0; at < absent.count; at++) ipm_rank_list_add(&list, absent.ranks[at], absent.ranks[at] + 1);
  ipm_rank_list_end(&list);
}

/* If one place fills up, the ranks send their XML again for the next. */
static bool write_profile(struct merge *merge, struct ipm_destination *destination) {
  merge->xml.deliver = ipm_destination_write;
  merge->xml.receiver = destination;
  while (!merge->has_failed && ipm_destination_open(destination)) {
    ipm_write_profile_head(&merge->xml, &merge->summary, &merge->snapshot, merge->summary.ranks < ipm_this_rank->ranks);
    write_absent(&merge->xml, merge->party->absent);
    write_subtree(merge);
    ipm_write_profile_tail(&merge->xml);
    ipm_xml_flush(&merge->xml);
    if (merge->has_failed)
      ipm_destination_discard(destination);
    else if (ipm_destination_close(destination))
      return true;
  }
  return false;
}

static enum order lead(struct merge *merge) {
  static struct ipm_destination destination;
  const struct ipm_party *party = merge->party;
  if (!merge->has_snapshot) {
    merge->trouble = "memory ran out, so there is no profile";
    return RANKS_LOST;
  }
  bool is_alone = !merge->tree->channel, shares_outfile = party->is_spawned || (is_alone && ipm_this_rank->rank != 0);
  destination = (struct ipm_destination){.suffix = shares_outfile ? ipm_this_rank->job.cookie : NULL};
  bool is_written = party->choices.log != IPM_NONE && write_profile(merge, &destination);
  if (!is_alone && merge->summary.ranks < ipm_this_rank->ranks - party->absent.count)
    merge->trouble = "some ranks died or could not take part in the merge, so the profile lacks them";
  if (merge->has_failed) merge->trouble = "a message between the ranks failed, so there is no profile";
  if (party->choices.report != IPM_NONE && ipm_life_leads())
    ipm_banner_print(&merge->summary, &merge->snapshot, party->choices.report == IPM_FULL,
                     is_written ? destination.path : NULL);
  return merge->trouble ? RANKS_LOST : is_written ? WRITTEN : NOT_WRITTEN;
}

struct ipm_outcome ipm_merge(struct ipm_party *party, const struct ipm_store_header *store) {
  static struct merge merge;
  merge.party = party;
  merge.tree = &party->tree;
  merge.trouble = NULL;
  merge.has_failed = false;
  merge.has_snapshot = !ipm_snapshot_open(&merge.snapshot, store, SIZE_MAX, true);
  if (merge.has_snapshot) ipm_snapshot_total(&merge.snapshot, IPM_TASK_FINISHED, 0);
  sum_up(&merge);
  enum order last = merge.tree->is_root ? lead(&merge) : follow(&merge);
  if (merge.tree->parent.is_broken)
    merge.trouble = "the rank that should take this one's part of the profile died, or did not answer";
  ipm_tree_tell(merge.tree, &last, sizeof last);
  ipm_snapshot_close(&merge.snapshot);
  return (struct ipm_outcome){last == WRITTEN, last == RANKS_LOST, merge.trouble};
}
