#include "runtime/life_cycle.h"

#include <fcntl.h>
#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/messages.h"
#include "base/settings.h"
#include "modules/papi/counters.h"
#include "runtime/regions.h"
#include "runtime/state.h"
#include "stacks/sites.h"
#include "store/spool.h"

enum { LONGEST_COMMAND = 4096 };

const struct ipm_settings *ipm_job_prepare(void) {
  if (ipm_state_prepare() != IPM_BEFORE_INIT) return ipm_settings();
  ipm_sites_set_depth(ipm_settings_refresh()->stack_depth);
  return ipm_settings();
}

struct ipm_identity ipm_job_new_identity(void) {
  struct ipm_identity identity = {.hosts = 1};
  uint64_t now = ipm_clock_ns(CLOCK_REALTIME);
  uint32_t random;
  if (getrandom(&random, sizeof random, GRND_NONBLOCK) != sizeof random) random = ipm_hash_word(now, getpid());
  /* Seconds and microseconds come first, so that cookies sort by age. */
  snprintf(identity.cookie, sizeof identity.cookie, "%llu-%05llx%08x", now / 1000000000ULL, now / 1000ULL % 1000000,
           random);

  struct passwd entry, *found = NULL;
  char room[4096];
  if (getpwuid_r(getuid(), &entry, room, sizeof room, &found) == 0 && found)
    ipm_copy_text(identity.user, sizeof identity.user, found->pw_name);
  else
    snprintf(identity.user, sizeof identity.user, "%u", getuid());
  return identity;
}

static void record_command_and_settings(void) {
  char command[LONGEST_COMMAND + 1] = "";
  int fd = open("/proc/self/cmdline", O_RDONLY | O_CLOEXEC);
  ssize_t length = fd < 0 ? 0 : read(fd, command, LONGEST_COMMAND);
  if (fd >= 0) close(fd);
  for (ssize_t at = 0; at < length - 1; at++)
    if (!command[at]) command[at] = ' ';

  IPM_LOCKED();
  ipm_store_text(IPM_TEXT, IPM_TEXT_COMMAND, length > 0 ? command : program_invocation_name);
  for (char **variable = environ; variable && *variable; variable++)
    if (ipm_is_setting(*variable)) ipm_store_text(IPM_TEXT, IPM_TEXT_SETTING, *variable);
}

static const char *scheduler_job(void) {
  static const char names[][16] = {"SLURM_JOB_ID", "PBS_JOBID", "LSB_JOBID", "FLUX_JOB_ID", "JOB_ID"};
  for (size_t at = 0; at < IPM_LENGTH(names); at++) {
    const char *job = getenv(names[at]);
    if (job) return job;
  }
  return "unknown";
}

static void warn_of_settings(void) {
  const char *line = ipm_settings()->complaints;
  for (const char *end; (end = strchr(line, '\n')); line = end + 1) ipm_warn("%.*s", (int)(end - line), line);
}

void ipm_job_describe(int number, int ranks, const char *mpi_library) {
  struct ipm_rank *rank = ipm_this_rank;
  if (rank->ranks) return;
  struct utsname system = {0};
  uname(&system);
  rank->rank = number;
  rank->ranks = ranks;
  rank->pid = getpid();
  const char *omp_threads = getenv("OMP_NUM_THREADS");
  rank->omp_threads = omp_threads ? (int)strtol(omp_threads, NULL, 10) : 1;
  memcpy(rank->host, system.nodename, sizeof system.nodename);
  memcpy(rank->machine, system.machine, sizeof system.machine);
  ipm_copy_text(rank->scheduler_job, sizeof rank->scheduler_job, scheduler_job());
  ipm_copy_text(rank->mpi_library, sizeof rank->mpi_library, mpi_library);
  rank->call_cost_ticks = ipm_clock_pair_ticks();
  record_command_and_settings();

  char trouble[1024] = "";
  if (ipm_settings()->hpm[0]) ipm_counters_start(ipm_settings()->hpm, trouble, sizeof trouble);
  if (number == 0) warn_of_settings();
  if (number == 0 && trouble[0]) ipm_warn("IPM_HPM: %s", trouble);
}

int ipm_job_join(const struct ipm_identity *identity) {
  /* A job that records again after an end keeps its name, and so replaces its earlier profile. */
  if (!ipm_this_rank->job.cookie[0]) ipm_this_rank->job = *identity;
  int error = ipm_settings()->spool[0] ? ipm_spool_attach(ipm_settings()->spool) : 0;
  ipm_store_set_stays_put(true);
  return error;
}

void ipm_job_warn_of_spools(int failures, int error) {
  ipm_warn("%d of %d ranks have no spool, so a crash would lose their part of the profile (IPM_SPOOL=%s: %s)", failures,
           ipm_this_rank->ranks, ipm_settings()->spool, error ? strerror(error) : "not usable on every host");
}

void ipm_job_warn_of_memory(bool has_profile) {
  ipm_warn("memory ran out, so %s%s", has_profile ? "the profile lacks some ranks" : "there is no profile",
           ipm_settings()->spool[0] ? "; `ipm recover` can make a whole one from IPM_SPOOL" : "");
}

/* How long this thread has been ready to run without a CPU, or 0 where the kernel does not say. */
static uint64_t queued_ns(void) {
  char text[96] = "";
  int fd = open("/proc/thread-self/schedstat", O_RDONLY | O_CLOEXEC);
  if (fd < 0) return 0;
  ssize_t length = read(fd, text, sizeof text - 1);
  close(fd);
  const char *second = length > 0 ? strchr(text, ' ') : NULL;
  return second ? strtoull(second, NULL, 10) : 0;
}

void ipm_job_begin(uint64_t init_ticks) {
  struct ipm_rank *rank = ipm_this_rank;
  struct ipm_thread *thread = ipm_thread_self();
  if (!rank->began && thread) {
    rank->ns_per_tick = ipm_clock_ns_per_tick();
    rank->timeline.bin_ms = 1;
    rank->timeline.bin_ticks = (uint64_t)(1e6 / rank->ns_per_tick);
    rank->init_ticks = init_ticks;
    rank->main_thread = thread->table.thread;
    thread->on_main = IPM_ON_MAIN;
    thread->bin_ends = 0;
    rank->queued_before_ns = queued_ns();
    rank->began_epoch_ns = ipm_clock_ns(CLOCK_REALTIME);
    uint64_t now = ipm_ticks();
    ipm_regions_begin_timing(thread, now);
    rank->began = now;
  }
  rank->ended = 0;
  ipm_state_set(IPM_RECORDING);
}

void ipm_job_end(void) {
  struct ipm_rank *rank = ipm_this_rank;
  ipm_recording_resume();
  ipm_state_set(IPM_FINISHED);
  ipm_regions_update_usage();
  uint64_t now = ipm_ticks();
  const struct ipm_thread *thread = ipm_thread_self();
  rank->queued_ns = thread && thread->on_main ? queued_ns() : 0;
  struct rusage usage;
  if (getrusage(RUSAGE_SELF, &usage) == 0) rank->peak_kib = usage.ru_maxrss;
  rank->ns_per_tick = ipm_clock_ns_per_tick();
  atomic_signal_fence(memory_order_seq_cst); /* a spool that says it ended has all of the above */
  rank->ended = now;
}

void ipm_job_reopen(void) {
  ipm_store_set_stays_put(false);
  ipm_state_set(IPM_BEFORE_INIT);
}

void ipm_job_drop_spool(void) { ipm_spool_remove(); }
