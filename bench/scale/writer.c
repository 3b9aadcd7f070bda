/* writer FOLDER RANKS: writes the profile of a job of that many ranks, each with the rows of a halo exchange, to a
 * file in FOLDER. One process does every rank's part, so the time is more than rank 0 of a real job would spend. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/clock.h"
#include "collect/collect.h"
#include "profile/destination.h"
#include "profile/write.h"
#include "runtime/life_cycle.h"
#include "runtime/regions.h"
#include "store/call_table.h"

enum { REGIONS = 3, NEIGHBOURS = 6, REDUCTIONS = 4, MILLION = 1000000 };

static void record(enum ipm_call_id call, uint64_t site, int peer, uint64_t flags, uint64_t bytes) {
  struct ipm_thread *thread = ipm_thread_self();
  uint64_t call_word = ipm_with_peer(ipm_thread_call_word(thread, call), peer) | flags;
  for (uint64_t step = 0; step < 1000; step++)
    ipm_table_add(&thread->table, 4000 + site, call_word, bytes, 3000 + step);
}

static void record_one_rank(int ranks) {
  static const char labels[REGIONS][8] = {"setup", "solve", "output"};
  ipm_life_prepare();
  ipm_life_describe(0, ranks, "synthetic");
  ipm_collect_start_alone(0);
  ipm_life_start(0);
  for (int region = 0; region < REGIONS; region++) {
    ipm_region_enter(labels[region], strlen(labels[region]));
    for (int peer = ranks - NEIGHBOURS; peer < ranks; peer++) {
      record(IPM_CALL_MPI_Isend, 1, peer, IPM_SENT, 80000);
      record(IPM_CALL_MPI_Irecv, 2, peer, IPM_RECEIVED, 80000);
    }
    record(IPM_CALL_MPI_Waitall, 3, IPM_NO_PEER, 0, 0);
    for (int site = 0; site < REDUCTIONS; site++) record(IPM_CALL_MPI_Allreduce, 4 + site, IPM_NO_PEER, 0, 8);
    ipm_region_leave(labels[region], strlen(labels[region]));
  }
  usleep(60000); /* fills the timeline */
  ipm_life_stop();
}

static void snapshot_as(struct ipm_snapshot *snapshot, int rank) {
  ipm_this_rank->rank = rank;
  if (ipm_snapshot_open(snapshot, ipm_store, SIZE_MAX, false)) abort();
  ipm_snapshot_total(snapshot, IPM_TASK_FINISHED, 0);
}

static double file_seconds;

static double now(void) { return (double)ipm_clock_ns(CLOCK_MONOTONIC) / 1e9; }

static void write_timed(void *destination, const char *bytes, size_t length) {
  double start = now();
  ipm_destination_write(destination, bytes, length);
  file_seconds += now() - start;
}

static void write_job(struct ipm_destination *destination, int ranks) {
  static struct ipm_snapshot snapshot;
  static struct ipm_summary summary, of_rank;
  static struct ipm_xml xml = {.deliver = write_timed};
  xml.receiver = destination;
  for (int rank = 0; rank < ranks; rank++) {
    snapshot_as(&snapshot, rank);
    ipm_summary_of_rank(&of_rank, &snapshot);
    ipm_summary_merge(&summary, &of_rank);
    if (rank == 0) ipm_write_profile_head(&xml, &summary, &snapshot, false);
    ipm_write_profile_task(&xml, &snapshot, true);
    ipm_xml_flush(&xml); /* as the merge does */
    ipm_snapshot_close(&snapshot);
  }
  ipm_write_profile_tail(&xml);
  ipm_xml_flush(&xml);
}

/* Not getrusage, whose peak may be that of the parent process. */
static double peak_mb(void) {
  char line[256];
  double kib = 0;
  FILE *status = fopen("/proc/self/status", "r");
  while (status && fgets(line, sizeof line, status))
    if (strncmp(line, "VmHWM:", 6) == 0) kib = strtod(line + 6, NULL);
  if (status) fclose(status);
  return kib * 1024 / 1e6;
}

int main(int argc, char **argv) {
  int most = argc == 3 ? (int)strtol(argv[2], NULL, 10) : 0;
  if (most < 100 * NEIGHBOURS) return fprintf(stderr, "usage: writer FOLDER RANKS, with 600 ranks or more\n"), 2;
  setenv("IPM_LOGDIR", argv[1], 1);
  record_one_rank(most);
  printf("%d rows per rank\n%9s %10s %11s %12s %16s\n", REGIONS * (2 * NEIGHBOURS + 1 + REDUCTIONS), "ranks", "file MB",
         "seconds", "in write()", "peak memory MB");
  for (int share = 100; share >= 1; share /= 10) {
    struct ipm_destination destination = {0};
    int ranks = most / share;
    double start = now();
    file_seconds = 0;
    if (!ipm_destination_open(&destination)) return 1;
    write_job(&destination, ranks);
    if (!ipm_destination_close(&destination)) return 1;
    double seconds = now() - start, mb = (double)destination.written / 1e6, scale = (double)MILLION / ranks;
    unlink(destination.path);
    printf("%9d %10.1f %11.2f %12.2f %16.1f\n", ranks, mb, seconds, file_seconds, peak_mb());
    if (share == 1)
      printf("%9d %10.0f %11.0f %12.0f   projected\n", MILLION, mb * scale, seconds * scale, file_seconds * scale);
  }
}
