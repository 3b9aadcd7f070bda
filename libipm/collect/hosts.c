/* MPI_Comm_split_type would count hosts too, but it gathers all ranks on each, and costs MPICH a megabyte even
 * for two. Here each round passes up the least few hashes of host names that no round has counted yet. */
#include "collect/hosts.h"

#include <stdlib.h>

#include "base/hash.h"

#ifndef HOSTS_PER_ROUND
#define HOSTS_PER_ROUND 512
#endif

struct hashes {
  size_t count;
  uint64_t of_hosts[2 * HOSTS_PER_ROUND]; /* ascending; the second half is room for merging */
};

struct result {
  int hosts;
  uint64_t counted_up_to; /* 0 before the first round, and after the last */
};

static int ascending(const void *a, const void *b) {
  return (*(const uint64_t *)a > *(const uint64_t *)b) - (*(const uint64_t *)a < *(const uint64_t *)b);
}

static void merge(struct hashes *least, const struct hashes *more) {
  size_t total = least->count + more->count;
  memcpy(least->of_hosts + least->count, more->of_hosts, more->count * sizeof *more->of_hosts);
  qsort(least->of_hosts, total, sizeof *least->of_hosts, ascending);
  least->count = 0;
  for (size_t at = 0; at < total && least->count < HOSTS_PER_ROUND; at++)
    if (!least->count || least->of_hosts[at] != least->of_hosts[least->count - 1])
      least->of_hosts[least->count++] = least->of_hosts[at];
}

static void count_round(struct ipm_tree *tree, uint64_t own_hash, struct result *result) {
  static struct hashes least, of_child;
  least.count = own_hash > result->counted_up_to;
  least.of_hosts[0] = own_hash;
  for (int at = 0; at < tree->child_count; at++)
    if (ipm_tree_receive(tree, &tree->children[at], &of_child, sizeof of_child)) merge(&least, &of_child);
  size_t bytes = offsetof(struct hashes, of_hosts) + least.count * sizeof *least.of_hosts;
  result->hosts += (int)least.count;
  result->counted_up_to = least.count == HOSTS_PER_ROUND ? least.of_hosts[HOSTS_PER_ROUND - 1] : 0;
  if (!tree->is_root && !ipm_tree_ask(tree, &least, bytes, result, sizeof *result)) result->counted_up_to = 0;
  ipm_tree_tell(tree, result, sizeof *result);
}

int ipm_count_hosts(struct ipm_tree *tree, const char *own_host) {
  struct result result = {0};
  do {
    count_round(tree, ipm_hash_bytes(0, own_host, strlen(own_host)), &result);
  } while (result.counted_up_to);
  return result.hosts;
}
