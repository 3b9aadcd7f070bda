/* Steps with children, libraries and signals. */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/time.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "interpreter.h"

static int raised_fd, alarms_fd;
static _Atomic int microseconds;
static _Thread_local volatile int raised_size;

static void *open_module(const struct lane *lane, int flags) {
  char path[PATH_MAX];
  snprintf(path, sizeof path, "%s/module%d.so", module_folder, lane->number);
  return dlopen(path, flags);
}

static void use_module(struct lane *lane, const struct step *step) {
  static const int flags[] = {RTLD_LAZY, RTLD_NOW, RTLD_NOW | RTLD_GLOBAL, RTLD_LAZY | RTLD_DEEPBIND};
  void *module = open_module(lane, flags[step->form]);
  int (*work)(MPI_Comm, const char *, char *, int) = dlsym(module, "work");
  note(lane, work(lane->alone, text, lane->room, step->count));
  note_bytes(lane, lane->room, step->count);
  note(lane, dlclose(module));
}

static void look_up(struct lane *lane, const struct step *step) {
  int size = 0;
  void *handle = step->form ? dlopen(NULL, RTLD_LAZY) : RTLD_DEFAULT;
  int (*size_of)(MPI_Comm, int *) = dlsym(handle, "MPI_Comm_size");
  note(lane, size_of(lane->ring, &size) + size);
  note(lane, dlsym(handle, "MPI_No_such_call") == NULL && dlerror() != NULL);
  note(lane, dlopen("./no-such-module.so", RTLD_NOW) == NULL);
  fputs(dlerror(), lane->transcript);
  note(lane, dlerror() == NULL);
}

enum { FORKED, FORKED_TO_EXIT, VFORKED, SPAWNED };

/* None of a child's calls count. It closes a descriptor that the parent goes on using. */
static pid_t start_child(struct lane *lane, int form, int status) {
  char name[32], command[32], *arguments[] = {"sh", "-c", command, NULL};
  snprintf(name, sizeof name, "child%d.%d", rank, lane->number);
  snprintf(command, sizeof command, "exit %d", status);
  pid_t child = -1;
  if (form == SPAWNED) return posix_spawn(&child, "/bin/sh", NULL, NULL, arguments, environ) ? -1 : child;
  /* NOLINTBEGIN(clang-analyzer-*fork): real programs do as much after vfork */
  child = form == VFORKED ? vfork() : fork();
  if (child != 0) return child;
  close(raised_fd);
  int fd = open(name, O_WRONLY | O_CREAT | O_APPEND, 0600);
  if (form == VFORKED) execv("/bin/sh", arguments);
  /* NOLINTEND(clang-analyzer-*fork) */
  if (write(fd, text, status) != status) _exit(99);
  if (form == FORKED) _exit(status);
  exit(status);
}

/* Alarms are held back, since each would make the kernel begin the fork again. */
static void run_child(struct lane *lane, const struct step *step) {
  sigset_t alarms, before;
  sigemptyset(&alarms);
  sigaddset(&alarms, SIGALRM);
  pthread_sigmask(SIG_BLOCK, &alarms, &before);
  pid_t child = start_child(lane, step->form, step->count);
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  int status = -1;
  note(lane, waitpid(child, &status, 0) == child);
  note(lane, status);
}

static void set_alarm(void) { setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = microseconds}, NULL); }

/* An alarm may interrupt anything. It adds one byte to a file, whose size is therefore the right count. */
static void on_signal(int number) {
  int error = errno;
  if (number == SIGUSR1 && write(raised_fd, text, raised_size) != raised_size) abort();
  if (number == SIGALRM && pwritev(alarms_fd, &(struct iovec){text, 1}, 1, 0) != 1) abort();
  if (number == SIGALRM) set_alarm();
  errno = error;
}

static int open_log(const char *stem) {
  char name[32];
  snprintf(name, sizeof name, "%s.%d", stem, rank);
  return open(name, O_WRONLY | O_CREAT | O_APPEND, 0600);
}

void prepare_signals(void) {
  struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
  raised_fd = open_log("raised"), alarms_fd = open_log("alarms");
  sigaction(SIGUSR1, &action, NULL);
  sigaction(SIGALRM, &action, NULL);
}

void process_step(struct lane *lane, const struct step *step) {
  if (IS(dlopen)) use_module(lane, step);
  if (IS(dlsym)) look_up(lane, step);
  if (IS(fork)) run_child(lane, step);
  if (IS(raise)) {
    raised_size = step->count;
    note(lane, raise(SIGUSR1));
  }
  if (IS(alarms)) {
    microseconds = step->count;
    set_alarm();
  }
}
