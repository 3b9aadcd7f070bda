/* ipm-stacks: the stacks of a running job's ranks on this host, for `ipm top --stacks` and `ipm run`.
 *
 * Each rank has a worker of its own. So all are seen at nearly one moment, and one that cannot be stopped holds up no
 * other. A worker never outlives the time limit or its parent, and its death lets the rank go. */
#include <err.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/time.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "tracer/rank.h"

enum { LIMIT_MS = 1500 };

/* Shared with the worker. */
struct answer {
  pid_t worker;
  _Atomic bool is_whole;
  const char *why;   /* a literal, which lies at one address in both */
  uint64_t taken_ns; /* since the rank's wall time began */
  size_t length;
  char xml[IPM_XML_CHUNK_BYTES];
};

static void keep(void *receiver, const char *bytes, size_t length) {
  struct answer *answer = receiver;
  if (length > sizeof answer->xml - answer->length) _exit(1);
  memcpy(answer->xml + answer->length, bytes, length);
  answer->length += length;
}

static void refuse(struct answer *answer, const char *why) { answer->why = why; }

/* In a group of its own, the worker is not suspended by Ctrl-Z while it holds the rank. */
static void work(struct answer *answer, const struct spool_file *spool, const struct ipm_rank *rank) {
  static struct ipm_xml xml;
  sigset_t none;
  sigemptyset(&none);
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  signal(SIGALRM, SIG_DFL);
  sigprocmask(SIG_SETMASK, &none, NULL);
  setitimer(ITIMER_REAL, &(struct itimerval){.it_value = {LIMIT_MS / 1000, LIMIT_MS % 1000 * 1000L}}, NULL);
  close(STDOUT_FILENO); /* or a worker that the kernel holds would keep the reader waiting */
  close(STDERR_FILENO);
  xml = (struct ipm_xml){.sink = {keep, answer}};
  const char *why = trace_rank(&xml, spool, rank);
  if (why) refuse(answer, why);
  ipm_xml_flush(&xml);
  answer->is_whole = !why;
  _exit(0);
}

static bool is_on_this_host(const struct ipm_rank *rank) {
  struct utsname system;
  return uname(&system) == 0 && strncmp(system.nodename, rank->host, sizeof rank->host) == 0;
}

static void start_worker(struct answer *answer, const struct spool_file *spool) {
  struct ipm_rank rank;
  if (!read_rank_record(spool, &rank)) return refuse(answer, "failed");
  if (!is_on_this_host(&rank)) return refuse(answer, "elsewhere");
  answer->taken_ns = ipm_growth(rank.began_epoch_ns, ipm_clock_ns(CLOCK_REALTIME));
  if (!rank_is_alive(spool)) return refuse(answer, "ended");
  pid_t worker = fork();
  if (worker == 0) work(answer, spool, &rank);
  if (worker < 0) return refuse(answer, "failed");
  answer->worker = worker;
}

static void await_worker(struct answer *answer, uint64_t deadline_ns) {
  int status = 0;
  while (waitpid(answer->worker, &status, WNOHANG) == 0) {
    if (ipm_clock_ns(CLOCK_MONOTONIC) > deadline_ns) {
      kill(answer->worker, SIGKILL);
      return refuse(answer, "late");
    }
    usleep(1000);
  }
  int cause = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  if (!answer->why) refuse(answer, cause == SIGALRM ? "late" : cause == SIGSYS ? "seccomp" : "failed");
}

static void print(const struct answer *answer, int rank) {
  printf("%d <stack time_s=\"%.6f\"", rank, (double)answer->taken_ns / 1e9);
  if (answer->is_whole)
    printf("%.*s\n", (int)answer->length, answer->xml);
  else
    printf(" why=\"%s\"/>\n", answer->why);
}

int main(int argc, char **argv) {
  if (argc != 3 || argv[1][0] == '-') {
    fputs(
        "usage: ipm-stacks SPOOL COOKIE\n\n"
        "Prints a line for each rank of that job: the rank, and a <stack> for its profile.\n"
        "`ipm top --stacks` shows them as a tree.\n",
        stderr);
    return 2;
  }
  uint64_t deadline_ns = ipm_clock_ns(CLOCK_MONOTONIC) + LIMIT_MS * 1000000ULL;
  signal(SIGCHLD, SIG_DFL);
  struct spool_files all = find_spool_files(argv + 1, 1, false), job = {0};
  for (size_t at = 0; at < all.count; at += job_at(all, at).count)
    if (strcmp(all.files[at].cookie, argv[2]) == 0) job = job_at(all, at);
  if (!job.count) errx(2, "%s holds no spool files of job %s", argv[1], argv[2]);
  struct answer *answers = mmap(NULL, job.count * sizeof *answers, PROT_READ | PROT_WRITE,
                                MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (answers == MAP_FAILED) errx(2, "memory ran out");
  for (size_t at = 0; at < job.count; at++) start_worker(&answers[at], &job.files[at]);
  for (size_t at = 0; at < job.count; at++)
    if (answers[at].worker) await_worker(&answers[at], deadline_ns);
  for (size_t at = 0; at < job.count; at++) print(&answers[at], job.files[at].rank);
  free_spool_files(all);
  return 0;
}
