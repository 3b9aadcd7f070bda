/* Programs that would notice a careless sampler. Each prints what it saw, which a bare run must print too. */
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <sys/auxv.h>
#include <sys/epoll.h>
#include <sys/mman.h>
#include <sys/signalfd.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <ucontext.h>

#include "../../robustness/programs/scenario.h"
#include "burn.h"

static const double WORK_S = 0.1;
static volatile sig_atomic_t own_ticks, strangers;

static void count(int signal, siginfo_t *info, void *context) {
  (void)context;
  if (signal == SIGPROF && info->si_code == SI_KERNEL)
    own_ticks++;
  else
    strangers++;
}

static void count_plainly(int signal) { strangers += signal > 0; }

static void handle(int signal) {
  sigaction(signal, &(struct sigaction){.sa_sigaction = count, .sa_flags = SA_SIGINFO}, NULL);
}

static void print_actions(void) {
  for (int signal = 1; signal < NSIG; signal++) {
    struct sigaction action;
    if (sigaction(signal, NULL, &action) == 0 && action.sa_handler != SIG_DFL) printf("%d has a handler\n", signal);
  }
  fflush(stdout);
}

static void *sleep_often(void *unused) {
  const struct timespec moment = {0, 20000};
  int poller = epoll_create1(0);
  for (double end = cpu_seconds() + 3 * WORK_S; cpu_seconds() < end;) {
    REQUIRE(nanosleep(&moment, NULL) == 0 && ppoll(NULL, 0, &moment, NULL) == 0);
    REQUIRE(select(0, NULL, NULL, NULL, &(struct timeval){0, 20}) == 0);
    REQUIRE(poll(NULL, 0, 0) == 0 && epoll_wait(poller, &(struct epoll_event){0}, 1, 0) == 0);
    spin(100000);
  }
  return unused;
}

static void sleeps(void) {
  pthread_t other;
  REQUIRE(pthread_create(&other, NULL, sleep_often, NULL) == 0);
  sleep_often(NULL);
  pthread_join(other, NULL);
}

static void *work_and_rest(void *unused) {
  for (int round = 0; round < 4; round++) {
    burn(WORK_S / 2);
    usleep(60000);
  }
  return unused;
}

static void works_in_turns(void) {
  pthread_t other;
  REQUIRE(pthread_create(&other, NULL, work_and_rest, NULL) == 0);
  usleep(55000);
  work_and_rest(NULL);
  pthread_join(other, NULL);
}

static void profiles_itself(void) {
  handle(SIGPROF);
  setitimer(ITIMER_PROF, &(struct itimerval){{0, 20000}, {0, 20000}}, NULL);
  burn(2 * WORK_S);
  while (!own_ticks) spin(1000);
  struct itimerval timer;
  setitimer(ITIMER_PROF, &(struct itimerval){0}, &timer);
  printf("interval %ld; too many ticks: %d\n", (long)timer.it_interval.tv_usec, own_ticks > 5 + cpu_seconds() / 0.005);
}

static void takes_the_signal(void) {
  print_actions();
  REQUIRE(signal(SIGURG, count_plainly) == SIG_DFL);
  burn(WORK_S);
  print_actions();
  raise(SIGURG);
}

static void takes_all_signals(void) {
  for (int signal = 1; signal < NSIG; signal++) handle(signal);
  burn(WORK_S);
}

static void resets_all_signals(void) {
  for (int round = 0; round < 10; round++) {
    for (int number = 1; number < NSIG; number++) signal(number, SIG_DFL);
    burn(WORK_S / 5);
  }
  print_actions();
}

static void waits_for_any_signal(void) {
  const struct timespec moment = {0, 1000000};
  sigset_t all, none, pending;
  sigfillset(&all);
  sigemptyset(&none);
  burn(WORK_S);
  pthread_sigmask(SIG_BLOCK, &all, NULL);
  burn(WORK_S / 4);
  REQUIRE(sigpending(&pending) == 0 && !sigismember(&pending, SIGURG));
  REQUIRE(ppoll(NULL, 0, &moment, &none) == 0 && pselect(0, NULL, NULL, NULL, &moment, &none) == 0);
  REQUIRE(epoll_pwait(epoll_create1(0), &(struct epoll_event){0}, 1, 1, &none) == 0);
  REQUIRE(sigtimedwait(&all, NULL, &moment) == -1 && errno == EAGAIN);
  burn(WORK_S / 4);
  int taken = 0;
  raise(SIGXCPU);
  REQUIRE(sigwait(&all, &taken) == 0 && taken == SIGXCPU);
  burn(WORK_S / 4);
  int fd = signalfd(-1, &all, SFD_NONBLOCK);
  burn(WORK_S / 4);
  REQUIRE(read(fd, &(struct signalfd_siginfo){0}, sizeof(struct signalfd_siginfo)) == -1 && errno == EAGAIN);
}

static void spin_for_long(void) { spin(100000000); }

/* The kernel alone would need more room for a signal than this stack has. */
static void has_a_tiny_stack(void) {
  static ucontext_t coroutine, back;
  char *pages = mmap(NULL, 2L * getpagesize(), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  REQUIRE(mprotect(pages, getpagesize(), PROT_NONE) == 0);
  for (double end = cpu_seconds() + WORK_S; cpu_seconds() < end;) {
    getcontext(&coroutine);
    coroutine.uc_stack = (stack_t){.ss_sp = pages + getpagesize(), .ss_size = 512};
    coroutine.uc_link = &back;
    makecontext(&coroutine, spin_for_long, 0);
    swapcontext(&back, &coroutine);
  }
}

static void burn_in_handler(int signal) { burn(signal ? WORK_S / 4 : 0); }

/* Each size at which a handler's own frame fits is tried. Nothing may be written below the stack. */
static void *try_signal_stacks(void *unused) {
  static char room[64 << 10];
  enum { MARK = 0x5a, FRAME_BYTES_ENTRY = 51 };
  size_t frame = getauxval(FRAME_BYTES_ENTRY);
  for (size_t size = 6 << 10; size <= 16 << 10; size += 2 << 10) {
    memset(room, MARK, sizeof room);
    if (size < frame + 2048 || sigaltstack(&(stack_t){room + sizeof room - size, 0, size}, NULL) != 0) continue;
    raise(SIGUSR1);
    for (size_t at = 0; at < sizeof room - size; at++) REQUIRE(room[at] == MARK);
  }
  REQUIRE(sigaltstack(&(stack_t){room, 0, 1}, NULL) == -1 && errno == ENOMEM);
  REQUIRE(sigaltstack(&(stack_t){room, 0, frame > 6144 ? frame + 1024 : 6144}, NULL) == 0);
  burn(WORK_S / 4);
  REQUIRE(sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL) == 0);
  return unused;
}

static void has_small_signal_stacks(void) {
  pthread_t other;
  burn_in_handler(0); /* so that the loader binds its calls now */
  sigaction(SIGUSR1, &(struct sigaction){.sa_handler = burn_in_handler, .sa_flags = SA_ONSTACK}, NULL);
  REQUIRE(pthread_create(&other, NULL, try_signal_stacks, NULL) == 0 && pthread_join(other, NULL) == 0);
  try_signal_stacks(NULL);
  burn(WORK_S);
}

static void has_children(void) {
  burn(WORK_S);
  for (int execs = 0; execs < 2; execs++) {
    int status = -1;
    pid_t child = fork();
    if (!child) {
      burn(WORK_S / 4);
      print_actions();
      if (execs) execlp("grep", "grep", "^Sig[BIP]", "/proc/self/status", NULL);
      _exit(0);
    }
    REQUIRE(waitpid(child, &status, 0) == child && status == 0);
  }
}

static void replaces_itself(void) {
  burn(WORK_S);
  MPI_Finalize();
  print_actions();
  execlp("grep", "grep", "^Sig[BIP]", "/proc/self/status", NULL);
}

static int run(int argc, char **argv) {
  SCENARIO(sleeps);
  SCENARIO(works_in_turns);
  SCENARIO(profiles_itself);
  SCENARIO(takes_the_signal);
  SCENARIO(takes_all_signals);
  SCENARIO(resets_all_signals);
  SCENARIO(waits_for_any_signal);
  SCENARIO(has_a_tiny_stack);
  SCENARIO(has_small_signal_stacks);
  SCENARIO(has_children);
  SCENARIO(replaces_itself);
  return 2;
}

int main(int argc, char **argv) {
  start_mpi();
  int status = run(argc, argv);
  printf("%d signals from elsewhere\n", strangers);
  MPI_Finalize();
  return status;
}
