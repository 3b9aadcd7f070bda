/* Each rank passes up its own XML and then its children's, so tasks reach the file in rank order. It goes in chunks
 * that the parent asks for one by one; one that is not full is the last. */
#include "collect/merge.h"

#include <sys/mman.h>

#include "base/messages.h"
#include "base/settings.h"
#include "collect/hosts.h"
#include "profile/destination.h"
#include "profile/write.h"
#include "runtime/life_cycle.h"
#include "runtime/process.h"
#include "runtime/threads.h"

enum order { SEND_XML, SEND_MORE, DROP_SPOOL, KEEP_SPOOL };

/* Rank 0's hold for all. */
struct choices {
  struct ipm_identity identity;
  enum ipm_detail log, report;
};

static struct {
  struct ipm_tree tree;
  struct choices choices;
  bool is_spawned;
} job;

struct merge {
  struct ipm_snapshot snapshot;
  bool has_snapshot;
  bool has_failed;  /* some of the XML is lost */
  enum order order; /* the parent's latest */
  struct ipm_summary summary;
  struct ipm_xml xml;
};

/* A job that records again after an end keeps its name, and so replaces its earlier profile. */
static struct choices own_choices(bool needs_user) {
  struct ipm_identity identity = ipm_this_rank->job.cookie[0] ? ipm_this_rank->job : ipm_identity_new();
  if (needs_user) ipm_identity_name_user(&identity);
  return (struct choices){identity, ipm_settings()->log, ipm_settings()->report};
}

static void warn_of_missing_spools(int own_error) {
  int failures = own_error != 0, of_child;
  for (int at = 0; at < job.tree.child_count; at++)
    if (ipm_tree_receive(&job.tree, &job.tree.children[at], &of_child, sizeof of_child)) failures += of_child;
  if (!job.tree.is_root)
    ipm_tree_send(&job.tree, &job.tree.parent, &failures, sizeof failures);
  else if (failures)
    ipm_warn("%d of %d ranks have no spool, so a crash would lose their part of the profile (IPM_SPOOL=%s: %s)",
             failures, ipm_this_rank->ranks, ipm_settings()->spool,
             own_error ? strerror(own_error) : "not usable on every host");
}

void ipm_merge_join(const struct ipm_channel *channel, bool is_spawned) {
  job.tree = ipm_tree_new(channel, ipm_this_rank->rank, ipm_this_rank->ranks);
  job.is_spawned = is_spawned;
  job.choices = own_choices(job.tree.is_root);
  if (!job.tree.is_root) ipm_tree_receive(&job.tree, &job.tree.parent, &job.choices, sizeof job.choices);
  ipm_tree_tell(&job.tree, &job.choices, sizeof job.choices);
  warn_of_missing_spools(ipm_life_name_job(&job.choices.identity));
}

void ipm_merge_start_alone(void) {
  job.choices = own_choices(false);
  ipm_life_name_job(&job.choices.identity);
}

bool ipm_merge_is_joined(void) { return job.tree.channel != NULL; }

static void sum_up(struct merge *merge) {
  static struct ipm_summary of_child;
  ipm_summary_clear(&merge->summary);
  if (merge->has_snapshot) ipm_summary_of_rank(&merge->summary, &merge->snapshot);
  for (int at = 0; at < job.tree.child_count; at++)
    if (ipm_tree_receive(&job.tree, &job.tree.children[at], &of_child, sizeof of_child))
      ipm_summary_merge(&merge->summary, &of_child);
}

static void give_order(struct ipm_link *child, enum order order) {
  ipm_tree_send(&job.tree, child, &order, sizeof order);
}

/* Even after a failure it takes the chunk that the child has on its way, so that none is left unreceived. */
static void copy_childs_xml(struct merge *merge, struct ipm_link *child) {
  static char chunk[IPM_XML_CHUNK_BYTES];
  for (;;) {
    size_t length = ipm_tree_receive(&job.tree, child, chunk, sizeof chunk);
    merge->has_failed |= !length;
    ipm_xml_bytes(&merge->xml, chunk, length);
    if (length < sizeof chunk || merge->has_failed) return;
    give_order(child, SEND_MORE);
  }
}

/* Leaves the last chunk in the buffer. Children whose links broke earlier are in no summary, and are left out. */
static void write_subtree(struct merge *merge) {
  struct ipm_link *children = job.tree.children, *end = children + job.tree.child_count;
  for (struct ipm_link *child = children; child < end; child++)
    if (!child->is_broken) give_order(child, SEND_XML);
  if (merge->has_snapshot) ipm_write_profile_task(&merge->xml, &merge->snapshot, job.choices.log == IPM_FULL);
  for (struct ipm_link *child = children; child < end; child++)
    if (!child->is_broken) copy_childs_xml(merge, child);
}

static void ask_for_order(struct merge *merge, const void *bytes, size_t length) {
  if (!ipm_tree_ask(&job.tree, bytes, length, &merge->order, sizeof merge->order)) merge->order = KEEP_SPOOL;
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

/* If one place fills up, the ranks send their XML again for the next. */
static bool write_profile(struct merge *merge, struct ipm_destination *destination) {
  merge->xml.deliver = ipm_destination_write;
  merge->xml.receiver = destination;
  while (!merge->has_failed && ipm_destination_open(destination)) {
    ipm_write_profile_head(&merge->xml, &merge->summary, &merge->snapshot, merge->summary.ranks < ipm_this_rank->ranks);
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

static void warn_of_loss(const char *cause, bool has_profile) {
  ipm_warn("%s, so %s%s", cause, has_profile ? "the profile lacks some ranks" : "there is no profile",
           ipm_settings()->spool[0] ? "; `ipm recover` can make a whole one from IPM_SPOOL" : "");
}

static enum order lead(struct merge *merge) {
  static struct ipm_destination destination;
  if (!merge->has_snapshot) {
    warn_of_loss("memory ran out", false);
    return KEEP_SPOOL;
  }
  bool is_alone = !ipm_merge_is_joined(), is_whole = is_alone || merge->summary.ranks == ipm_this_rank->ranks;
  bool shares_outfile = job.is_spawned || (is_alone && ipm_this_rank->rank != 0);
  destination = (struct ipm_destination){.suffix = shares_outfile ? ipm_this_rank->job.cookie : NULL};
  bool is_written = job.choices.log != IPM_NONE && write_profile(merge, &destination);
  if (merge->has_failed) warn_of_loss("a message between the ranks failed", false);
  if (!merge->has_failed && !is_whole) warn_of_loss("a message between the ranks failed or memory ran out", true);
  if (job.choices.report != IPM_NONE && ipm_this_rank->rank == 0)
    ipm_banner_print(&merge->summary, &merge->snapshot, job.choices.report == IPM_FULL,
                     is_written ? destination.path : NULL);
  return (is_written && is_whole) || job.choices.log == IPM_NONE ? DROP_SPOOL : KEEP_SPOOL;
}

void ipm_merge_and_write(void) {
  static struct merge merge;
  if (!ipm_merge_is_joined()) {
    job.tree = ipm_tree_new(NULL, 0, 1);
    job.choices = own_choices(true);
    ipm_this_rank->job = job.choices.identity;
  }
  ipm_this_rank->hosts = ipm_count_hosts(&job.tree, ipm_this_rank->host);
  merge.has_failed = false;
  /* Another thread may yet finish a call, and the task's sums would then differ from its rows. */
  struct ipm_store_header *copy = ipm_several_threads_have_recorded() ? ipm_store_copy() : NULL;
  merge.has_snapshot = !ipm_snapshot_open(&merge.snapshot, copy ? copy : ipm_store, SIZE_MAX, true);
  if (merge.has_snapshot) ipm_snapshot_total(&merge.snapshot, IPM_TASK_FINISHED, 0);
  sum_up(&merge);
  enum order last = job.tree.is_root ? lead(&merge) : follow(&merge);
  ipm_tree_tell(&job.tree, &last, sizeof last);
  ipm_snapshot_close(&merge.snapshot);
  if (copy) munmap(copy, ipm_get(&copy->used_bytes));
  ipm_life_finish(last != DROP_SPOOL);
  if (ipm_merge_is_joined()) job.tree.channel->close();
  job.tree.channel = NULL;
}
