/* Control flow that no wrapper expects: forks, signal handlers, jumps and threads. Each scenario tells how many
 * calls the rank made. */
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>

#include "scenario.h"

/* Found in the preloaded library. */
__attribute__((weak)) void ipm_region_begin(const char *name), ipm_region_end(const char *name);

/* From helper_library.c. */
void write_from_library(int fd);

static int data;
static atomic_long handled;
static atomic_bool has_written;
static sigjmp_buf escape;

static void start(void) {
  start_mpi();
  data = create("data");
}

static void write_byte(void) { REQUIRE(write(data, "x", 1) == 1); }
static void overwrite_byte(void) { REQUIRE(pwrite(data, "x", 1, 0) == 1); }

static void on_signal(int number, void (*handler)(int)) {
  REQUIRE(sigaction(number, &(struct sigaction){.sa_handler = handler, .sa_flags = SA_RESTART | SA_ONSTACK}, NULL) ==
          0);
}

static void await_child(pid_t child) {
  int status;
  REQUIRE(child > 0 && waitpid(child, &status, 0) == child && status == 0);
}

static void forks(void) {
  start();
  write_byte();
  pid_t child = fork();
  if (!child) {
    MPI_Pcontrol(1, "child");
    for (int at = 0; at < 100; at++) write_byte();
    exit(0);
  }
  await_child(child);
  if (!(child = vfork())) {
    dup2(open("/dev/null", O_WRONLY), data);
    write_byte();
    _exit(0);
  }
  await_child(child);
  REQUIRE(system("echo from a shell > shell.txt") == 0);
  FILE *pipe = popen("cat shell.txt", "r");
  REQUIRE(pipe && fgetc(pipe) == 'f' && pclose(pipe) == 0);
  write_byte();
  tell("write", 2);
  MPI_Finalize();
}

static void write_in_handler(int number) {
  (void)number;
  overwrite_byte();
  handled++;
}

static void set_timer(long microseconds) {
  REQUIRE(setitimer(ITIMER_REAL, &(struct itimerval){{0, microseconds}, {0, microseconds}}, NULL) == 0);
}

/* MPI's own threads inherit the mask, so all signals come to this one. */
static void start_with_alarm(void (*handler)(int)) {
  sigset_t alarm;
  sigemptyset(&alarm);
  sigaddset(&alarm, SIGALRM);
  pthread_sigmask(SIG_BLOCK, &alarm, NULL);
  start();
  on_signal(SIGALRM, handler);
  pthread_sigmask(SIG_UNBLOCK, &alarm, NULL);
}

static void rapid_timer(void) {
  enum { SIZES = 8000 };
  static char small_stack[24 << 10];
  long rounds = 0;
  start_with_alarm(write_in_handler);
  REQUIRE(sigaltstack(&(stack_t){.ss_sp = small_stack, .ss_size = sizeof small_stack}, NULL) == 0);
  set_timer(100);
  for (; handled < 3000; rounds++) {
    MPI_Pcontrol(1, "round");
    send_to_self(SIZES);
    for (int at = 0; at < SIZES; at++) write_from_library(data);
    MPI_Pcontrol(-1, "round");
  }
  set_timer(0);
  tell("pwrite", handled);
  tell("write", rounds * SIZES);
  tell("MPI_Sendrecv", rounds * SIZES);
  MPI_Finalize();
}

static void jump(int number) { siglongjmp(escape, number); }

/* The jumps leave the wrappers at any instruction; every call after them must count all the same. */
static void jumps_at_random(void) {
  enum { JUMPS = 400 };
  start_with_alarm(jump);
  for (volatile int round = 0; round < JUMPS; round++) {
    if (!sigsetjmp(escape, 1)) {
      ualarm(20 + round % 50, 0);
      for (;;) lseek(data, 0, SEEK_SET);
    }
    write_from_library(data);
  }
  tell("write", JUMPS);
  MPI_Finalize();
}

static void jump_from_mpi(MPI_Comm *comm, int *error, ...) {
  (void)comm;
  jump(*error);
}

static void jumps_then_dies(void) {
  MPI_Errhandler handler;
  start();
  on_signal(SIGXFSZ, jump);
  REQUIRE(setrlimit(RLIMIT_FSIZE, &(struct rlimit){1 << 20, 1 << 20}) == 0 && ftruncate(data, 1 << 20) == 0);
  if (!sigsetjmp(escape, 1)) overwrite_byte();
  MPI_Comm_create_errhandler(jump_from_mpi, &handler);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler);
  if (!sigsetjmp(escape, 1)) MPI_Send(NULL, 0, MPI_INT, ranks, 0, MPI_COMM_WORLD);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  raise(SIGKILL);
}

static void *be_cancelled(void *unused) {
  write_byte();
  pthread_cancel(pthread_self());
  write_byte();
  return unused;
}

static void cancels(void) {
  enum { THREADS = 50 };
  start();
  for (int at = 0; at < THREADS; at++) {
    pthread_t thread;
    void *result;
    REQUIRE(pthread_create(&thread, NULL, be_cancelled, NULL) == 0);
    REQUIRE(pthread_join(thread, &result) == 0 && result == PTHREAD_CANCELED);
  }
  tell("write", 2 * THREADS);
  MPI_Finalize();
}

static void *write_for_ever(void *unused) {
  static const char bytes[4096];
  for (long round = 0;; round++) {
    char name[32];
    snprintf(name, sizeof name, "late.%ld", round % 300);
    int fd = create(name);
    ipm_region_begin(name);
    REQUIRE(write(fd, bytes, round % sizeof bytes) >= 0);
    ipm_region_end(name);
    close(fd);
    has_written = true;
  }
  return unused;
}

static void thread_at_finalize(void) {
  pthread_t thread;
  start();
  for (int at = 0; at < 2; at++) REQUIRE(pthread_create(&thread, NULL, write_for_ever, NULL) == 0);
  while (!has_written) usleep(100);
  send_to_self(5000);
  tell("MPI_Sendrecv", 5000);
  MPI_Finalize();
}

static void *communicate(void *own_comm) {
  int in, out = 0;
  MPI_Comm comm = *(MPI_Comm *)own_comm;
  for (int round = 0; round < 300; round++) {
    MPI_Request requests[2];
    MPI_Pcontrol(1, round % 2 ? "odd" : "even");
    MPI_Irecv(&in, 1, MPI_INT, MPI_ANY_SOURCE, 0, comm, &requests[0]);
    MPI_Isend(&out, 1, MPI_INT, 0, 0, comm, &requests[1]);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    write_from_library(data);
    MPI_Pcontrol(-1, round % 2 ? "odd" : "even");
  }
  return NULL;
}

static void threads_communicate(void) {
  enum { THREADS = 4, WAVES = 2 };
  pthread_t threads[THREADS];
  MPI_Comm comms[THREADS];
  start();
  for (int at = 0; at < THREADS; at++) MPI_Comm_dup(MPI_COMM_SELF, &comms[at]);
  for (int wave = 0; wave < WAVES; wave++) {
    for (int at = 0; at < THREADS; at++) REQUIRE(pthread_create(&threads[at], NULL, communicate, &comms[at]) == 0);
    for (int at = 0; at < THREADS; at++) pthread_join(threads[at], NULL);
  }
  tell("MPI_Irecv", 300L * THREADS * WAVES);
  tell("write", 300L * THREADS * WAVES);
  MPI_Finalize();
}

int main(int argc, char **argv) {
  SCENARIO(forks);
  SCENARIO(rapid_timer);
  SCENARIO(jumps_at_random);
  SCENARIO(jumps_then_dies);
  SCENARIO(cancels);
  SCENARIO(thread_at_finalize);
  SCENARIO(threads_communicate);
  return 2;
}
