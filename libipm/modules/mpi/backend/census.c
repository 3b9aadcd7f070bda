/* MPI_Comm_split_type would count hosts too, but it gathers all ranks on each, and costs MPICH a megabyte even
 * for two. Here each round passes up the least few hashes of host names that no round has counted yet. */
#include "modules/mpi/backend/census.h"

#include <stdlib.h>

#include "base/map.h"
#include "modules/mpi/backend/tree.h"

#ifndef HOSTS_PER_ROUND
#define HOSTS_PER_ROUND 512
#endif

struct report {
  int spool_failures, count;
  uint64_t hosts[2 * HOSTS_PER_ROUND]; /* ascending; the second half is room for merging */
};

static int ascending(const void *a, const void *b) {
  return (*(const uint64_t *)a > *(const uint64_t *)b) - (*(const uint64_t *)a < *(const uint64_t *)b);
}

static void add_report(struct report *report, const struct report *more) {
  int total = report->count + more->count;
  report->spool_failures += more->spool_failures;
  memcpy(report->hosts + report->count, more->hosts, more->count * sizeof *more->hosts);
  qsort(report->hosts, total, sizeof *report->hosts, ascending);
  report->count = 0;
  for (int at = 0; at < total && report->count < HOSTS_PER_ROUND; at++)
    if (!report->count || report->hosts[at] != report->hosts[report->count - 1])
      report->hosts[report->count++] = report->hosts[at];
}

static void gather(struct report *report) {
  static struct report of_child;
  MPI_Status status;
  for (int at = 0; at < tree.child_count; at++)
    if (tree_receive(tree.children[at], &of_child, sizeof of_child, &status)) add_report(report, &of_child);
  if (tree.parent >= 0)
    tree_send_up(WHOLE, report, offsetof(struct report, hosts) + report->count * sizeof *report->hosts);
}

struct census take_census(const char *host, bool has_spool_failed) {
  static struct report report;
  uint64_t own_hash = ipm_hash_bytes(0, host, strlen(host));
  struct {
    struct census census;
    uint64_t counted_up_to; /* 0 before the first round, and after the last */
  } so_far = {{0, 0}, 0};
  do {
    report.spool_failures = has_spool_failed;
    report.count = own_hash > so_far.counted_up_to;
    report.hosts[0] = own_hash;
    gather(&report);
    so_far.census = (struct census){so_far.census.hosts + report.count, report.spool_failures};
    so_far.counted_up_to = report.count == HOSTS_PER_ROUND ? report.hosts[HOSTS_PER_ROUND - 1] : 0;
    tree_share(&so_far, sizeof so_far);
  } while (so_far.counted_up_to);
  return so_far.census;
}
