/* Each rank waits for the file `go` in a way that a careless tracer would disturb, and aborts if it is disturbed. */
#include <mpi.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum { IN_EPOLL, IN_TIMED_RECEIVE, IN_LONG_WRITE, IN_AND_OUT, SIGNALLED, UNINTERRUPTIBLE };

static int rank, ends[2];
static char bytes[1 << 22];
static atomic_int sent, handled, is_over;
static pthread_t main_thread;

static void expect(int holds) {
  if (!holds) abort();
}

static void count(int signal) { handled += signal == SIGRTMIN; }

static void *release(void *unused) {
  while (access("go", F_OK) != 0) {
    if (rank == SIGNALLED && sent - handled < 100) sent += pthread_kill(main_thread, SIGRTMIN) == 0;
    usleep(rank == SIGNALLED ? 50 : 10000);
  }
  is_over = 1;
  expect(write(ends[1], "", 1) == 1);
  if (rank == IN_LONG_WRITE) expect(recv(ends[1], bytes, sizeof bytes, MSG_WAITALL) == sizeof bytes);
  return unused;
}

static void sleep_until_child_ends(void) {
  const struct timespec pause = {0, 10000000};
  pid_t child = (pid_t)syscall(SYS_clone, CLONE_VFORK | SIGCHLD, 0, 0, 0, 0);
  while (child == 0 && access("go", F_OK) != 0) nanosleep(&pause, NULL);
  if (child == 0) _exit(0);
  expect(waitpid(child, NULL, 0) == child);
}

static void wait_for_go(void) {
  struct epoll_event event = {.events = EPOLLIN};
  int poller = epoll_create1(0);
  epoll_ctl(poller, EPOLL_CTL_ADD, ends[0], &event);
  setsockopt(ends[0], SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){.tv_sec = 1000}, sizeof(struct timeval));
  if (rank == IN_EPOLL) expect(epoll_wait(poller, &event, 1, -1) == 1);                     /* EPOLL */
  if (rank == IN_TIMED_RECEIVE) expect(recv(ends[0], bytes, 1, 0) == 1);                    /* RECEIVE */
  if (rank == IN_LONG_WRITE) expect(send(ends[0], bytes, sizeof bytes, 0) == sizeof bytes); /* SEND */
#ifdef __x86_64__
  while (rank == IN_AND_OUT && !is_over) expect(epoll_wait(poller, &event, 1, 1) >= 0);
#endif
  while (rank == SIGNALLED && !is_over) sched_yield();
  if (rank == UNINTERRUPTIBLE) sleep_until_child_ends();
}

int main(int argc, char **argv) {
  char name[32];
  pthread_t thread = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY);
  signal(SIGRTMIN, count);
  main_thread = pthread_self();
  expect(socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0 && pthread_create(&thread, NULL, release, NULL) == 0);
  snprintf(name, sizeof name, "ready.%d", rank);
  FILE *ready = fopen(name, "w");
  expect(ready && fclose(ready) == 0);
  wait_for_go(); /* WAIT */
  pthread_join(thread, NULL);
  sched_yield(); /* the last signals arrive on the way back from the kernel */
  expect(sent == handled);
  MPI_Finalize();
}
