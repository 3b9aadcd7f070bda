#include "runtime/process.h"

#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/compatibility.h"
#include "base/digits.h"
#include "base/hash.h"
#include "base/paths.h"
#include "base/settings.h"
#include "runtime/scheduler.h"
#include "store/store.h"

enum { LONGEST_COMMAND = 4096 };

struct ipm_identity ipm_identity_new(uint64_t launchers_name) {
  struct ipm_identity identity = {0};
  uint64_t now = ipm_clock_ns(CLOCK_REALTIME);
  uint32_t random;
  if (!ipm_random_bytes(&random, sizeof random)) random = ipm_hash_word(now, getpid());
  /* Seconds and microseconds come first, so that cookies sort by age. */
  snprintf(identity.cookie, sizeof identity.cookie, "%llu-%05llx%08x", now / 1000000000ULL, now / 1000ULL % 1000000,
           random);
  if (launchers_name) snprintf(identity.cookie, sizeof identity.cookie, "%016llx", (unsigned long long)launchers_name);
  snprintf(identity.user, sizeof identity.user, "%u", getuid());
  return identity;
}

void ipm_identity_name_user(struct ipm_identity *identity) {
  struct passwd entry, *found = NULL;
  char room[4096];
  if (getpwuid_r(getuid(), &entry, room, sizeof room, &found) == 0 && found)
    ipm_copy_text(identity->user, sizeof identity->user, found->pw_name);
}

static void store_command(void) {
  char command[LONGEST_COMMAND + 1];
  size_t length = ipm_read_file("/proc/self/cmdline", command, sizeof command);
  for (size_t at = 0; at + 1 < length; at++)
    if (!command[at]) command[at] = ' ';
  ipm_store_add_text(IPM_TEXT, IPM_TEXT_COMMAND, length ? command : program_invocation_name);
}

void ipm_process_describe(struct ipm_rank *rank) {
  struct utsname system = {0};
  uname(&system);
  rank->pid = getpid();
  const char *omp_threads = getenv("OMP_NUM_THREADS");
  rank->omp_threads = omp_threads ? (int)strtol(omp_threads, NULL, 10) : 1;
  memcpy(rank->host, system.nodename, sizeof system.nodename);
  memcpy(rank->machine, system.machine, sizeof system.machine);
  ipm_scheduler_describe(rank);
  store_command();
  for (char **variable = environ; variable && *variable; variable++)
    if (ipm_is_setting(*variable)) ipm_store_add_text(IPM_TEXT, IPM_TEXT_SETTING, *variable);
}

static const struct ipm_text *script;

void ipm_process_name_script(const char *name) { script = ipm_store_add_text(IPM_TEXT, IPM_TEXT_SCRIPT, name); }

const char *ipm_process_name(void) { return script ? script->text : program_invocation_short_name; }

uint64_t ipm_queued_ns_of(pid_t thread) {
  char path[48], text[96];
  stpcpy(ipm_put_digits(stpcpy(path, "/proc/self/task/"), thread), "/schedstat");
  ipm_read_file(path, text, sizeof text);
  return ipm_second_number(text);
}
