/* Each rank passes up its own XML and then its children's, a chunk at a time, so tasks reach the file in rank order. */
#include "modules/mpi/backend/merge.h"

#include "base/settings.h"
#include "modules/mpi/backend/census.h"
#include "modules/mpi/backend/tree.h"
#include "profile/destination.h"
#include "profile/write.h"
#include "runtime/life_cycle.h"
#include "store/store.h"

enum order { SEND_XML, DROP_SPOOL, KEEP_SPOOL };

static bool is_joined, is_spawned;

/* Rank 0's hold for all. */
static struct choices {
  struct ipm_identity identity;
  enum ipm_detail log, report;
} job;

static struct ipm_snapshot snapshot;
static bool has_snapshot;
static struct ipm_summary summary;
static struct ipm_xml xml;

static struct choices own_choices(const struct ipm_settings *settings) {
  return (struct choices){ipm_job_new_identity(), settings->log, settings->report};
}

void merge_join(MPI_Comm comm, bool has_parent) {
  int rank = ipm_this_rank->rank;
  REAL(MPI_Comm_set_errhandler)(comm, MPI_ERRORS_RETURN);
  tree.comm = comm;
  is_joined = true;
  is_spawned = has_parent;
  tree_find_place(rank, ipm_this_rank->ranks);
  if (rank == 0) job = own_choices(ipm_job_prepare());
  tree_share(&job, sizeof job);
  int spool_error = ipm_job_join(&job.identity);
  struct census census = take_census(ipm_this_rank->host, spool_error != 0);
  ipm_this_rank->job.hosts = census.hosts;
  if (rank == 0 && census.spool_failures) ipm_job_warn_of_spools(census.spool_failures, spool_error);
}

static void tell_children(enum order order) { tree_send_down(&order, sizeof order); }

bool merge_is_joined(void) { return is_joined; }

static void sum_up(void) {
  static struct ipm_summary of_child;
  MPI_Status status;
  memset(&summary, 0, sizeof summary);
  if (has_snapshot) ipm_summary_of_rank(&summary, &snapshot);
  for (int at = 0; at < tree.child_count; at++)
    if (tree_receive(tree.children[at], &of_child, sizeof of_child, &status)) ipm_summary_merge(&summary, &of_child);
  if (tree.parent >= 0) tree_send_up(WHOLE, &summary, sizeof summary);
}

static void pass_up(void *receiver, const char *bytes, size_t length) {
  (void)receiver;
  tree_send_up(CHUNK, bytes, length);
}

/* Leaves the last chunk in the buffer. */
static void write_subtree(void) {
  tell_children(SEND_XML);
  if (has_snapshot) ipm_write_profile_task(&xml, &snapshot, job.log == IPM_FULL);
  for (int at = 0; at < tree.child_count; at++)
    for (MPI_Status status = {.MPI_TAG = CHUNK}; status.MPI_TAG == CHUNK;) {
      ipm_xml_flush(&xml);
      if (!tree_receive(tree.children[at], xml.buffer, sizeof xml.buffer, &status)) break;
      xml.used = status_bytes(&status);
    }
}

static enum order follow(void) {
  xml.deliver = pass_up;
  for (;;) {
    enum order order = KEEP_SPOOL;
    MPI_Status status;
    tree_receive(tree.parent, &order, sizeof order, &status);
    if (order != SEND_XML) return order;
    write_subtree();
    tree_send_up(LAST_CHUNK, xml.buffer, xml.used);
    xml.used = 0;
  }
}

/* If one place fills up, the ranks send their XML again for the next. */
static bool write_profile(struct ipm_destination *destination) {
  xml.deliver = ipm_destination_write;
  xml.receiver = destination;
  while (ipm_destination_open(destination)) {
    ipm_write_profile_head(&xml, &summary, &snapshot, summary.ranks < ipm_this_rank->ranks);
    write_subtree();
    ipm_write_profile_tail(&xml);
    ipm_xml_flush(&xml);
    if (ipm_destination_close(destination)) return true;
  }
  return false;
}

static enum order lead(void) {
  static struct ipm_destination destination;
  bool is_whole = !is_joined || summary.ranks == ipm_this_rank->ranks;
  if (!has_snapshot || !is_whole) ipm_job_warn_of_memory(has_snapshot);
  if (!has_snapshot) return KEEP_SPOOL;
  bool shares_outfile = is_spawned || (!is_joined && ipm_this_rank->rank != 0);
  destination.suffix = shares_outfile ? ipm_this_rank->job.cookie : NULL;
  destination.choice = 0;
  destination.first_failure[0] = '\0';
  bool is_written = job.log != IPM_NONE && write_profile(&destination);
  if (job.report != IPM_NONE && ipm_this_rank->rank == 0)
    ipm_summary_print(&summary, &snapshot, job.report == IPM_FULL, is_written ? destination.path : NULL);
  return (is_written && is_whole) || job.log == IPM_NONE ? DROP_SPOOL : KEEP_SPOOL;
}

void merge_and_write(void) {
  if (!is_joined) {
    tree_find_place(0, 1);
    job = own_choices(ipm_job_prepare());
    if (!ipm_this_rank->job.cookie[0]) ipm_this_rank->job = job.identity;
  }
  has_snapshot = !ipm_snapshot_open(&snapshot, ipm_this_rank, SIZE_MAX);
  if (has_snapshot) ipm_snapshot_total(&snapshot, IPM_TASK_FINISHED, 0);
  sum_up();
  enum order last = tree.parent < 0 ? lead() : follow();
  tell_children(last);
  if (last == DROP_SPOOL) ipm_job_drop_spool();
  ipm_snapshot_close(&snapshot);
  if (is_joined) REAL(MPI_Comm_free)(&tree.comm);
  is_joined = false;
}
