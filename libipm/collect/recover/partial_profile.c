#include "collect/recover/partial_profile.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/dictionary.h"
#include "base/settings.h"
#include "collect/recover/damage.h"
#include "collect/recover/spool_1.h"
#include "profile/places.h"
#include "profile/rank_list.h"
#include "profile/write.h"

enum standing { MISSING, DAMAGED, DEAD, ALIVE };
enum { MOST_RANKS = 1 << 28, MOST_NOTES = 20 };

struct job {
  struct spool_files spools;
  enum standing *standings; /* by file */
  int ranks, finished_ranks;
  bool is_running;
  struct ipm_identity identity; /* the first rank's, which alone may know the user's name */
  uint64_t last_epoch_ns;
  struct ipm_summary summary;
  struct host {
    char name[sizeof((struct ipm_rank *)0)->host];
    UT_hash_handle hh;
  } * hosts;
};

static bool is_readable(enum standing standing) { return standing == DEAD || standing == ALIVE; }

struct opened {
  void *store;
  size_t bytes;
  bool is_alive;
  struct ipm_snapshot snapshot;
};

static const char *read_rank(struct opened *opened, const struct spool_file *file) {
  opened->snapshot.memory = NULL;
  opened->bytes = 0;
  if (!(opened->store = read_spool_file(file, &opened->bytes))) return strerror(errno);
  const char *fault = upgrade_spool_1(&opened->store, &opened->bytes);
  if (!fault) fault = ipm_snapshot_open(&opened->snapshot, opened->store, opened->bytes, opened->is_alive);
  if (!fault && !opened->is_alive) fault = find_damage(&opened->snapshot, opened->bytes);
  const struct ipm_rank *rank = opened->snapshot.rank;
  if (!fault && (rank->rank != file->rank || strcmp(rank->job.cookie, file->cookie) != 0 || rank->ranks > MOST_RANKS))
    return "its contents do not match its name";
  return fault;
}

static void close_rank(struct opened *opened) {
  ipm_snapshot_close(&opened->snapshot);
  free(opened->store);
}

static bool has_changed(const struct opened *opened, const struct spool_file *file) {
  size_t bytes = 0;
  void *now = opened->store ? read_spool_file(file, &bytes) : NULL;
  if (now) upgrade_spool_1(&now, &bytes);
  bool differs = now && (bytes != opened->bytes || memcmp(now, opened->store, bytes) != 0);
  free(now);
  return differs;
}

/* Some file systems hide a rank's lock from other nodes. What looks like damage may then be a rank at work. */
static const char *open_rank(struct opened *opened, const struct spool_file *file) {
  opened->is_alive = rank_is_alive(file);
  const char *fault = read_rank(opened, file);
  if (!fault || opened->is_alive || !has_changed(opened, file)) return fault;
  close_rank(opened);
  opened->is_alive = true;
  return read_rank(opened, file);
}

static void note_host(struct job *job, const char *name) {
  struct host *host;
  HASH_FIND_STR(job->hosts, name, host);
  if (host) return;
  if (!(host = ipm_allocate(sizeof *host))) errx(2, "memory ran out");
  ipm_copy_text(host->name, sizeof host->name, name);
  HASH_ADD_STR(job->hosts, name, host);
}

static void take_stock(struct job *job, struct opened *opened, const struct spool_file *file) {
  static struct ipm_summary of_rank;
  struct ipm_snapshot *snapshot = &opened->snapshot;
  ipm_snapshot_total(snapshot, IPM_TASK_DEAD, 0);
  if (!job->summary.ranks) job->identity = snapshot->rank->job;
  job->finished_ranks += snapshot->state == IPM_TASK_FINISHED;
  ipm_summary_of_rank(&of_rank, snapshot);
  ipm_summary_merge(&job->summary, &of_rank);
  uint64_t last_ns = snapshot->rank->began_epoch_ns + snapshot->regions[0].sums.wall_ns;
  if (last_ns > job->last_epoch_ns) job->last_epoch_ns = last_ns;
  job->standings[file - job->spools.files] = opened->is_alive ? ALIVE : DEAD;
  note_host(job, snapshot->rank->host);
  job->is_running |= opened->is_alive;
}

/* What most of the first few files say, so that one damaged file cannot turn away all the others. */
static int agreed_ranks(struct spool_files spools, struct opened *opened) {
  enum { ENOUGH_LEAD = 2 };
  int ranks = 0, lead = 0;
  for (size_t at = 0; at < spools.count && lead < ENOUGH_LEAD; at++) {
    if (!open_rank(opened, &spools.files[at])) {
      if (!lead) ranks = opened->snapshot.rank->ranks;
      lead += opened->snapshot.rank->ranks == ranks ? 1 : -1;
    }
    close_rank(opened);
  }
  return ranks;
}

static void inspect_files(struct job *job, struct opened *opened) {
  int notes = 0, last_good_rank = -1;
  for (size_t at = 0; at < job->spools.count; at++) {
    const struct spool_file *file = &job->spools.files[at];
    if (file->rank == last_good_rank) continue; /* the same rank in a second folder */
    const char *fault = open_rank(opened, file);
    if (!fault && opened->snapshot.rank->ranks != job->ranks) fault = "it differs on the number of ranks";
    if (fault) {
      job->standings[at] = DAMAGED;
      if (notes++ < MOST_NOTES) fprintf(stderr, "rank %d is left out: %s: %s\n", file->rank, file->path, fault);
    } else {
      take_stock(job, opened, file);
      last_good_rank = file->rank;
    }
    close_rank(opened);
  }
}

static void write_absent(struct ipm_xml *xml, const struct job *job, enum standing standing) {
  struct ipm_rank_list list = {.xml = xml, .why = standing == MISSING ? "missing" : "damaged"};
  int next_rank = 0;
  for (size_t at = 0; at < job->spools.count && job->spools.files[at].rank < job->ranks;) {
    int rank = job->spools.files[at].rank;
    bool is_usable = false;
    for (; at < job->spools.count && job->spools.files[at].rank == rank; at++)
      is_usable |= is_readable(job->standings[at]);
    if (standing == MISSING) ipm_rank_list_add(&list, next_rank, rank);
    if (standing == DAMAGED && !is_usable) ipm_rank_list_add(&list, rank, rank + 1);
    next_rank = rank + 1;
  }
  if (standing == MISSING) ipm_rank_list_add(&list, next_rank, job->ranks);
  if (ipm_rank_list_end(&list)) fprintf(stderr, "%s ranks: %s\n", list.why, list.shown);
}

static uint64_t ticks_at(const struct ipm_rank *rank, uint64_t epoch_ns) {
  const double latest = 0x1p61;
  double ticks = (double)ipm_growth(rank->began_epoch_ns, epoch_ns) / ipm_coded_real_value(&rank->ns_per_tick);
  return rank->began + (uint64_t)(ticks < latest ? ticks : latest);
}

/* In a job that still runs, nothing says when a dead rank died, so it ends with its last call. */
static uint64_t end_of_rank(const struct job *job, enum standing standing) {
  if (standing == ALIVE) return ipm_clock_ns(CLOCK_REALTIME);
  return job->is_running ? 0 : job->last_epoch_ns;
}

static void print_bytes(void *receiver, const char *bytes, size_t length) {
  if (fwrite(bytes, 1, length, receiver) != length) errx(2, "cannot write the profile: %s", strerror(errno));
}

/* A job that ended well gets the profile that it asked for; one that did not, all that there is. */
static bool wants_rows(const struct job *job, const struct ipm_snapshot *snapshot) {
  static struct ipm_settings settings;
  char *environment[256] = {NULL};
  for (size_t at = 0; at < snapshot->texts[IPM_TEXT_SETTING].count && at + 1 < IPM_LENGTH(environment); at++)
    environment[at] = (char *)ipm_snapshot_text(snapshot, IPM_TEXT_SETTING, at);
  ipm_settings_parse(environment, &settings);
  return job->finished_ranks < job->ranks || settings.log != IPM_TERSE;
}

void write_recovered_profile(struct spool_files spools, uint64_t ended_epoch_ns) {
  static struct job job;
  static struct opened opened;
  static struct ipm_xml xml;
  job = (struct job){.spools = spools, .last_epoch_ns = ended_epoch_ns};
  xml = (struct ipm_xml){.sink = {print_bytes, stdout}};
  if (!(job.standings = calloc(spools.count, sizeof *job.standings))) errx(2, "memory ran out");
  job.ranks = agreed_ranks(spools, &opened);
  inspect_files(&job, &opened);

  bool has_head = false, with_rows = true;
  for (size_t at = 0; at < spools.count; at++) {
    if (!is_readable(job.standings[at])) continue;
    if (!open_rank(&opened, &spools.files[at])) { /* a job that ends meanwhile takes its files away */
      if (!has_head) {
        ipm_write_profile_head(&xml, &job.summary, &opened.snapshot, job.finished_ranks < job.ranks);
        with_rows = wants_rows(&job, &opened.snapshot);
        write_absent(&xml, &job, MISSING);
        write_absent(&xml, &job, DAMAGED);
        has_head = true;
      }
      ipm_snapshot_total(&opened.snapshot, job.standings[at] == ALIVE ? IPM_TASK_RUNNING : IPM_TASK_DEAD,
                         ticks_at(opened.snapshot.rank, end_of_rank(&job, job.standings[at])));
      struct ipm_rank *rank = (struct ipm_rank *)opened.snapshot.rank; /* the copy of a store may be changed */
      if (!rank->hosts) rank->hosts = (int)HASH_COUNT(job.hosts);      /* only a merge counts them */
      rank->job = job.identity;
      ipm_write_profile_task(&xml, &opened.snapshot, with_rows);
    }
    close_rank(&opened);
  }
  free(job.standings);
  if (!has_head) errx(2, "no spool file of job %s can be read", spools.files[0].cookie);
  ipm_write_profile_tail(&xml);
  ipm_xml_flush(&xml);
  if (fflush(stdout) != 0) errx(2, "cannot write the profile: %s", strerror(errno));
}

void print_profile_name(struct spool_files spools) {
  static struct opened opened;
  bool is_found = false;
  for (size_t at = 0; at < spools.count && !is_found; at++) {
    is_found = !open_rank(&opened, &spools.files[at]);
    if (is_found) puts(ipm_profile_name(opened.snapshot.rank, ipm_snapshot_job_name(&opened.snapshot)).text);
    close_rank(&opened);
  }
  if (!is_found) errx(2, "no spool file of job %s can be read", spools.files[0].cookie);
}
