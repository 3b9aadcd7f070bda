/* The ranks form a tree in which each holds a run of ranks that starts with itself. Each passes up its own XML and
 * then its children's, a chunk at a time, so tasks arrive in rank order and no rank's memory or connections grow
 * with the job. */
#include "mpi/merge.h"

#include <sched.h>

#include "core/clock.h"
#include "core/job.h"
#include "core/settings.h"
#include "core/store.h"
#include "profile/destination.h"
#include "profile/write.h"

enum { FAN_OUT = 32 };
enum tag { SUMMARY, ORDER, CHUNK, LAST_CHUNK };
enum order { SEND_XML, DROP_SPOOL, KEEP_SPOOL };

static struct {
  MPI_Comm comm;
  bool is_joined, is_spawned;
  int parent, children[FAN_OUT], child_count; /* the root's parent is -1 */
  struct choices {
    struct ipm_identity identity;
    enum ipm_detail log, report;
  } job;
} tree;

static struct ipm_survey survey;
static bool is_surveyed;
static struct ipm_summary summary;
static struct ipm_xml xml;

static void find_place_in_tree(int rank, int ranks) {
  tree.parent = -1;
  tree.child_count = 0;
  for (int first = 0, end = ranks;;) {
    int span = (end - first - 1 + FAN_OUT - 1) / FAN_OUT;
    if (first == rank) {
      for (int child = first + 1; child < end; child += span) tree.children[tree.child_count++] = child;
      return;
    }
    tree.parent = first;
    first += 1 + (rank - first - 1) / span * span;
    if (first + span < end) end = first + span;
  }
}

static int is_first_on_host(MPI_Comm comm) {
  MPI_Comm host;
  int rank = 0;
  if (REAL(MPI_Comm_split_type)(comm, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host) != MPI_SUCCESS) return 0;
  REAL(MPI_Comm_rank)(host, &rank);
  REAL(MPI_Comm_free)(&host);
  return rank == 0;
}

static struct choices own_choices(const struct ipm_settings *settings) {
  return (struct choices){ipm_job_new_identity(), settings->log, settings->report};
}

void merge_join(MPI_Comm comm, bool is_spawned) {
  int rank = ipm_this_rank->rank;
  REAL(MPI_Comm_set_errhandler)(comm, MPI_ERRORS_RETURN);
  tree.comm = comm;
  tree.is_joined = true;
  tree.is_spawned = is_spawned;
  find_place_in_tree(rank, ipm_this_rank->ranks);
  if (rank == 0) tree.job = own_choices(ipm_job_prepare());
  REAL(MPI_Bcast)(&tree.job, sizeof tree.job, MPI_BYTE, 0, comm);

  enum { HOSTS, SPOOL_FAILURES, COUNTS };
  int spool_error = ipm_job_join(&tree.job.identity);
  int own[COUNTS] = {is_first_on_host(comm), spool_error != 0}, all[COUNTS] = {1, 0};
  REAL(MPI_Allreduce)(own, all, COUNTS, MPI_INT, MPI_SUM, comm);
  ipm_this_rank->job.hosts = all[HOSTS];
  if (rank == 0 && all[SPOOL_FAILURES]) ipm_job_warn_of_spools(all[SPOOL_FAILURES], spool_error);
}

bool merge_is_joined(void) { return tree.is_joined; }

/* MPI_Wait would spin, and starve the very rank that it waits for where they share a core. */
static bool wait_politely(int error, MPI_Request *request, MPI_Status *status) {
  enum { YIELDING_NS = 200000, LONGEST_NAP_NS = 1000000 };
  uint64_t start = ipm_clock_ns(CLOCK_MONOTONIC);
  for (int is_done = 0; error == MPI_SUCCESS && (error = REAL(MPI_Test)(request, &is_done, status)) == MPI_SUCCESS;) {
    if (is_done) return true;
    long nap = (long)(ipm_clock_ns(CLOCK_MONOTONIC) - start) / 8;
    if (nap < YIELDING_NS / 8)
      sched_yield();
    else
      nanosleep(&(struct timespec){0, nap < LONGEST_NAP_NS ? nap : LONGEST_NAP_NS}, NULL);
  }
  return false;
}

/* Synchronous, so that a parent never holds more than one message of each child. */
static void send_to(int rank, enum tag tag, const void *bytes, size_t length) {
  MPI_Request request;
  MPI_Status status;
  wait_politely(REAL(MPI_Issend)(bytes, (int)length, MPI_BYTE, rank, tag, tree.comm, &request), &request, &status);
}

static bool receive_from(int rank, void *bytes, size_t room, MPI_Status *status) {
  MPI_Request request;
  return wait_politely(REAL(MPI_Irecv)(bytes, (int)room, MPI_BYTE, rank, MPI_ANY_TAG, tree.comm, &request), &request,
                       status);
}

static void sum_up(void) {
  static struct ipm_summary of_child;
  MPI_Status status;
  memset(&summary, 0, sizeof summary);
  if (is_surveyed) ipm_summary_of_rank(&summary, &survey);
  for (int at = 0; at < tree.child_count; at++)
    if (receive_from(tree.children[at], &of_child, sizeof of_child, &status)) ipm_summary_merge(&summary, &of_child);
  if (tree.parent >= 0) send_to(tree.parent, SUMMARY, &summary, sizeof summary);
}

/* Orders are small and their receivers are waiting, so all children hear them without waiting for one another. */
static void tell_children(enum order order) {
  for (int at = 0; at < tree.child_count; at++)
    REAL(MPI_Send)(&order, sizeof order, MPI_BYTE, tree.children[at], ORDER, tree.comm);
}

static void pass_up(void *receiver, const char *bytes, size_t length) {
  (void)receiver;
  send_to(tree.parent, CHUNK, bytes, length);
}

/* Leaves the last chunk in the buffer. */
static void write_subtree(void) {
  tell_children(SEND_XML);
  if (is_surveyed) ipm_write_profile_task(&xml, &survey, tree.job.log == IPM_FULL);
  for (int at = 0; at < tree.child_count; at++)
    for (MPI_Status status = {.MPI_TAG = CHUNK}; status.MPI_TAG == CHUNK;) {
      ipm_xml_flush(&xml);
      if (!receive_from(tree.children[at], xml.buffer, sizeof xml.buffer, &status)) break;
      xml.used = status_bytes(&status);
    }
}

static enum order follow(void) {
  xml.deliver = pass_up;
  for (;;) {
    enum order order = KEEP_SPOOL;
    MPI_Status status;
    receive_from(tree.parent, &order, sizeof order, &status);
    if (order != SEND_XML) return order;
    write_subtree();
    send_to(tree.parent, LAST_CHUNK, xml.buffer, xml.used);
    xml.used = 0;
  }
}

/* If one place fills up, the ranks send their XML again for the next. */
static bool write_profile(struct ipm_destination *destination) {
  xml.deliver = ipm_destination_write;
  xml.receiver = destination;
  while (ipm_destination_open(destination)) {
    ipm_write_profile_head(&xml, &summary, &survey, summary.ranks < ipm_this_rank->ranks);
    write_subtree();
    ipm_write_profile_tail(&xml);
    ipm_xml_flush(&xml);
    if (ipm_destination_close(destination)) return true;
  }
  return false;
}

static enum order lead(void) {
  static struct ipm_destination destination;
  bool is_whole = !tree.is_joined || summary.ranks == ipm_this_rank->ranks;
  if (!is_surveyed || !is_whole) ipm_job_warn_of_memory(is_surveyed);
  if (!is_surveyed) return KEEP_SPOOL;
  bool shares_outfile = tree.is_spawned || (!tree.is_joined && ipm_this_rank->rank != 0);
  destination.suffix = shares_outfile ? ipm_this_rank->job.cookie : NULL;
  destination.choice = 0;
  destination.first_failure[0] = '\0';
  bool is_written = tree.job.log != IPM_NONE && write_profile(&destination);
  if (tree.job.report != IPM_NONE && ipm_this_rank->rank == 0)
    ipm_summary_print(&summary, &survey, tree.job.report == IPM_FULL, is_written ? destination.path : NULL);
  return (is_written && is_whole) || tree.job.log == IPM_NONE ? DROP_SPOOL : KEEP_SPOOL;
}

void merge_and_write(void) {
  if (!tree.is_joined) {
    find_place_in_tree(0, 1);
    tree.job = own_choices(ipm_job_prepare());
    if (!ipm_this_rank->job.cookie[0]) ipm_this_rank->job = tree.job.identity;
  }
  is_surveyed = !ipm_survey_open(&survey, ipm_this_rank, SIZE_MAX);
  if (is_surveyed) ipm_survey_total(&survey, IPM_STATE_FINISHED, 0);
  sum_up();
  enum order last = tree.parent < 0 ? lead() : follow();
  tell_children(last);
  if (last == DROP_SPOOL) ipm_job_drop_spool();
  ipm_survey_close(&survey);
  if (tree.is_joined) REAL(MPI_Comm_free)(&tree.comm);
  tree.is_joined = false;
}
