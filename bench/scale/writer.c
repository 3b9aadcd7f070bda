/* writer FOLDER: measures the parts of writing a profile, and projects from them the end of a job of a million ranks.
 * Each rank has the rows of a halo exchange, with times that differ as real ones do. docs/performance.md has the model.
 */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/clock.h"
#include "collect/collect.h"
#include "collect/compression.h"
#include "collect/pieces.h"
#include "collect/tree.h"
#include "profile/destination.h"
#include "runtime/life_cycle.h"
#include "runtime/regions.h"
#include "store/call_table.h"

enum { REGIONS = 3, NEIGHBOURS = 6, REDUCTIONS = 4, RANKS = 1000000, RANKS_PER_HOST = 128, TRIES = 2000 };
enum { LEVELS = 4, HOSTS_PER_ROUND = 512, RANKS_PER_WRITER = IPM_FAN_OUT * IPM_FAN_OUT };
static const double MESSAGE_S = 1e-3; /* the longest nap of a waiting rank, which outweighs any network's latency */
static const double MOST_S = 10, MOST_BYTES = 1e9;

static void record(enum ipm_call_id call, uint64_t site, int peer, uint64_t flags, uint64_t bytes) {
  struct ipm_thread *thread = ipm_thread_self();
  uint64_t call_word = ipm_with_peer(ipm_thread_call_word(thread, call), peer) | flags;
  uint64_t least = 1000 + random() % 2000, spread = 1000 + random() % 20000;
  for (int step = 0; step < 1000; step++)
    ipm_table_add(&thread->table, 4000 + 77 * site, call_word, bytes, least + random() % spread);
}

static void record_one_rank(void) {
  static const char labels[REGIONS][8] = {"setup", "solve", "output"};
  static const int steps[NEIGHBOURS] = {-10000, -100, -1, 1, 100, 10000};
  ipm_life_prepare();
  ipm_life_describe(RANKS / 2, RANKS, "synthetic");
  ipm_collect_start_alone(0);
  ipm_life_start(0);
  for (int region = 0; region < REGIONS; region++) {
    ipm_region_enter(labels[region], strlen(labels[region]));
    for (int at = 0; at < NEIGHBOURS; at++) {
      record(IPM_CALL_MPI_Isend, 1, RANKS / 2 + steps[at], IPM_SENT, 80000);
      record(IPM_CALL_MPI_Irecv, 2, RANKS / 2 + steps[at], IPM_RECEIVED, 80000);
    }
    record(IPM_CALL_MPI_Waitall, 3, IPM_NO_PEER, 0, 0);
    for (int site = 0; site < REDUCTIONS; site++) record(IPM_CALL_MPI_Allreduce, 4 + site, IPM_NO_PEER, 0, 8);
    ipm_region_leave(labels[region], strlen(labels[region]));
  }
  usleep(60000); /* fills the timeline */
  ipm_life_stop();
}

static double now(void) { return (double)ipm_clock_ns(CLOCK_MONOTONIC) / 1e9; }

static double bytes_per_second(void) {
  enum { CHUNKS = 4096 };
  static char chunk[IPM_XML_CHUNK_BYTES] = "x";
  static struct ipm_destination file;
  if (!ipm_destination_open(&file)) exit(1);
  double start = now();
  for (int at = 0; at < CHUNKS; at++) ipm_destination_write(&file, chunk, sizeof chunk);
  if (file.error || fsync(file.fd) != 0) exit(1);
  double seconds = now() - start;
  ipm_destination_discard(&file);
  return (double)file.offset / seconds;
}

static bool project(const struct ipm_pieces *pieces, const char *name, double rate) {
  double start = now(), bytes = 0;
  for (int at = 0; at < TRIES; at++) bytes = (double)ipm_piece_bytes(pieces, IPM_TASK_PIECE);
  double task_s = (now() - start) / TRIES;
  int passes = RANKS / RANKS_PER_HOST / HOSTS_PER_ROUND + 1 + 4; /* hosts; meeting, summary, offsets and outcome */
  double chunks = IPM_FAN_OUT + RANKS_PER_WRITER * bytes / IPM_XML_CHUNK_BYTES;
  double messages_s = MESSAGE_S * (passes * LEVELS * (IPM_FAN_OUT + 1) + 2 * chunks), file_s = RANKS * bytes / rate;
  double total_s = 2 * task_s + messages_s + file_s;
  bool has_target = pieces->is_compressed && pieces->has_rows;
  bool is_quick = !has_target || total_s < MOST_S, is_small = !has_target || RANKS * bytes < MOST_BYTES;
  printf("%-18s %8.0f %8.2f %10.1f %7.1f %8.1f%c %7.2f%c\n", name, bytes, 1e3 * task_s, messages_s, file_s, total_s,
         is_quick ? ' ' : '!', RANKS * bytes / 1e9, is_small ? ' ' : '!');
  return is_quick && is_small;
}

int main(int argc, char **argv) {
  static struct ipm_snapshot snapshot;
  if (argc != 2) {
    fputs("usage: writer FOLDER\n", stderr);
    return 2;
  }
  setenv("IPM_LOGDIR", argv[1], 1);
  record_one_rank();
  if (!ipm_compression_start() || ipm_snapshot_open(&snapshot, ipm_store, SIZE_MAX, false)) return 1;
  ipm_snapshot_total(&snapshot, IPM_TASK_FINISHED, 0);
  double rate = bytes_per_second();
  printf("%d rows per rank; the disk takes %.0f MB/s. The target, compressed, is %.0f s and %.0f GB.\n",
         REGIONS * (2 * NEIGHBOURS + 1 + REDUCTIONS), rate / 1e6, MOST_S, MOST_BYTES / 1e9);
  printf("%-18s %17s %s\n", "", "one rank:", "  a million ranks:");
  printf("%-18s %8s %8s %10s %7s %9s %7s\n", "", "bytes", "ms", "messages s", "file s", "total s", "GB");
  bool is_met = project(&(struct ipm_pieces){&snapshot, .has_rows = true}, "plain", rate);
  is_met &= project(&(struct ipm_pieces){&snapshot, .has_rows = true, .is_compressed = true}, "compressed", rate);
  is_met &= project(&(struct ipm_pieces){&snapshot, .is_compressed = true}, "terse, compressed", rate);
  return !is_met;
}
