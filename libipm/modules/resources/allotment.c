/* What the rank was given: the host's cores and memory, and its cgroup's share of them. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/paths.h"
#include "modules/resources/resources.h"
#include "runtime/process.h"
#include "store/module_tables.h"

/* A limit of 0 is none. Lists of CPUs are the kernel's, and empty where they are unknown. */
struct allotment {
  struct ipm_head head;
  uint64_t age_s, cpu_before_s, queued_before_s; /* of the process, as the wall time begins */
  uint64_t host_idle_s;                          /* of all its CPUs, over the wall time; 0 until that ends */
  uint64_t host_bytes, limit_bytes, limit_millicores;
  char launcher[16], online_cpus[64], first_core[48], first_socket[96], given_cpus[192];
};
#define COLUMN(field, type) IPM_COLUMN(struct allotment, field, type)
static struct ipm_module_table table = IPM_SEALED_TABLE(
    "allotment", struct allotment, COLUMN(age_s, NANOSECONDS), COLUMN(cpu_before_s, NANOSECONDS),
    COLUMN(queued_before_s, NANOSECONDS), COLUMN(host_idle_s, NANOSECONDS), COLUMN(host_bytes, COUNT),
    COLUMN(limit_bytes, COUNT), COLUMN(limit_millicores, COUNT), COLUMN(launcher, TEXT), COLUMN(online_cpus, TEXT),
    COLUMN(first_core, TEXT), COLUMN(first_socket, TEXT), COLUMN(given_cpus, TEXT));

static struct allotment *stored;
static uint64_t idle_before_ns;
static bool has_found_cpuset;

/* Whether the file has a line. One that does not fit is left empty. */
static bool read_line(const char *folder, const char *name, char *text, size_t room) {
  char path[PATH_MAX];
  text[0] = '\0';
  if (snprintf(path, sizeof path, "%s/%s", folder, name) < PATH_MAX) ipm_read_file(path, text, room);
  bool has_line = text[0] && text[0] != '\n';
  char *end = strchr(text, '\n');
  *(end ? end : text) = '\0';
  return has_line;
}

/* The innermost cgroup that has a list gives it. */
static void read_cpuset(const char *folder, const char *name, struct allotment *allotment) {
  if (!has_found_cpuset)
    has_found_cpuset = read_line(folder, name, allotment->given_cpus, sizeof allotment->given_cpus);
}

static uint64_t read_number(const char *folder, const char *name) {
  char text[32];
  read_line(folder, name, text, sizeof text);
  return text[0] == '-' ? 0 : strtoull(text, NULL, 10);
}

static void lower(uint64_t *limit, uint64_t to) {
  if (to && (!*limit || to < *limit)) *limit = to;
}

static void lower_cpu_limit(struct allotment *allotment, uint64_t quota, uint64_t period) {
  if (period) lower(&allotment->limit_millicores, quota * 1000 / period);
}

static void read_version_2(const char *folder, struct allotment *allotment) {
  char text[64];
  lower(&allotment->limit_bytes, read_number(folder, "memory.max"));
  read_line(folder, "cpu.max", text, sizeof text);
  const char *period = strchr(text, ' ');
  if (period) lower_cpu_limit(allotment, strtoull(text, NULL, 10), strtoull(period, NULL, 10));
  read_cpuset(folder, "cpuset.cpus.effective", allotment);
}

static void read_version_1(const char *folder, struct allotment *allotment) {
  if (strstr(folder, "/cgroup/memory")) {
    uint64_t limit = read_number(folder, "memory.limit_in_bytes");
    lower(&allotment->limit_bytes, limit >> 62 ? 0 : limit);
  } else if (strstr(folder, "/cgroup/cpuset")) {
    read_cpuset(folder, "cpuset.cpus", allotment);
  } else if (strstr(folder, "/cgroup/cpu")) {
    lower_cpu_limit(allotment, read_number(folder, "cpu.cfs_quota_us"), read_number(folder, "cpu.cfs_period_us"));
  }
}

/* A line is ID:CONTROLLERS:PATH, with no controller in version 2. Every cgroup above limits too. */
static void read_hierarchy(char *line, struct allotment *allotment) {
  char folder[PATH_MAX], *controllers = strchr(line, ':'), *path = controllers ? strchr(++controllers, ':') : NULL;
  if (!path) return;
  *path++ = '\0';
  int length = snprintf(folder, sizeof folder, "/sys/fs/cgroup%s%s%s", *controllers ? "/" : "", controllers,
                        path[1] ? path : "");
  if (length >= PATH_MAX) return;
  const char *top = folder + length - (path[1] ? strlen(path) : 0);
  for (char *end = folder + length; end >= top; end = strrchr(folder, '/')) {
    *end = '\0';
    (*controllers ? read_version_1 : read_version_2)(folder, allotment);
  }
}

static void read_cgroups(struct allotment *allotment) {
  char text[4096], *rest = text;
  ipm_read_file("/proc/self/cgroup", text, sizeof text);
  for (char *line; (line = strsep(&rest, "\n")) && rest;) read_hierarchy(line, allotment);
}

/* The kernel gives the start in hundredths of a second. The command's name, in brackets, may hold spaces. */
static uint64_t age_ns(void) {
  enum { FIELDS_AFTER_NAME = 20 };
  char text[1024];
  ipm_read_file("/proc/self/stat", text, sizeof text);
  const char *field = strrchr(text, ')');
  for (int skipped = 0; field && skipped < FIELDS_AFTER_NAME; skipped++) field = strchr(field + 1, ' ');
  return field
             ? ipm_growth(strtoull(field, NULL, 10) * (1000000000 / sysconf(_SC_CLK_TCK)), ipm_clock_ns(CLOCK_BOOTTIME))
             : 0;
}

/* The second of two numbers, each with two decimals. /proc/stat has it too, but is slow on a large host. */
static uint64_t host_idle_ns(void) {
  char text[64], *decimals;
  read_line("/proc", "uptime", text, sizeof text);
  const char *second = strchr(text, ' ');
  if (!second) return 0;
  uint64_t seconds = strtoull(second, &decimals, 10);
  return seconds * 1000000000 + (*decimals == '.' ? strtoull(decimals + 1, NULL, 10) * 10000000 : 0);
}

/* An mpiexec may run inside a scheduler's job, so its variables come first. */
static const char *launcher(void) {
  static const char names[][2][24] = {{"OMPI_COMM_WORLD_RANK", "open_mpi"},
                                      {"MPI_LOCALRANKID", "hydra"},
                                      {"FLUX_TASK_RANK", "flux"},
                                      {"SLURM_STEP_ID", "srun"}};
  for (size_t at = 0; at < IPM_LENGTH(names); at++)
    if (getenv(names[at][0])) return names[at][1];
  return "";
}

/* Reading every CPU's place on every rank would take long. The first core and socket show the pattern. */
void ipm_describe_allotment(void) {
  const char *cpus = "/sys/devices/system/cpu";
  struct allotment allotment = {.age_s = age_ns(),
                                .cpu_before_s = ipm_clock_ns(CLOCK_PROCESS_CPUTIME_ID),
                                .queued_before_s = ipm_this_os_thread ? ipm_queued_ns_of(ipm_this_os_thread->id) : 0,
                                .host_bytes = (uint64_t)sysconf(_SC_PHYS_PAGES) * getpagesize()};
  read_line(cpus, "online", allotment.online_cpus, sizeof allotment.online_cpus);
  read_line(cpus, "cpu0/topology/thread_siblings_list", allotment.first_core, sizeof allotment.first_core);
  read_line(cpus, "cpu0/topology/core_siblings_list", allotment.first_socket, sizeof allotment.first_socket);
  read_cgroups(&allotment);
  ipm_copy_text(allotment.launcher, sizeof allotment.launcher, launcher());
  idle_before_ns = host_idle_ns();
  stored = ipm_module_table_add(&table, &allotment);
}

void ipm_note_idle_host(void) {
  if (!stored) return;
  uint64_t idle_ns = ipm_growth(idle_before_ns, host_idle_ns());
  IPM_CHANGING(&stored->head);
  stored->host_idle_s = idle_ns;
}
