/* Calls that IPM has never seen, made while a lock that it must not need is taken. A library, for host.c. */
#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include "../../robustness/programs/scenario.h"

/* Any wait that lasts this long is a hang. */
enum { HANG_S = 100 };

void mpi_comm_size_(const MPI_Fint *comm, MPI_Fint *size, MPI_Fint *error);
extern void *__libc_calloc(size_t count, size_t bytes); /* NOLINT(bugprone-reserved-identifier): glibc's name */

static sem_t is_locked, may_unlock;
static pthread_t holder;

static int wait_in_callback(struct dl_phdr_info *file, size_t size, void *data) {
  (void)file, (void)size, (void)data;
  sem_post(&is_locked);
  while (sem_wait(&may_unlock) != 0) continue;
  return 1;
}

/* The constructor of holder.c calls this too, under the loader's other lock. */
void *hold_list_of_files(void *unused) {
  dl_iterate_phdr(wait_in_callback, NULL);
  return unused;
}

static void *hold_both_locks(void *unused) {
  REQUIRE(dlclose(dlopen("./holder.so", RTLD_NOW)) == 0);
  return unused;
}

static void lock(void *(*hold)(void *)) {
  REQUIRE(pthread_create(&holder, NULL, hold, NULL) == 0);
  while (sem_wait(&is_locked) != 0) continue;
}

static void unlock(void) {
  sem_post(&may_unlock);
  pthread_join(holder, NULL);
}

static void ask_whether_started(void) {
  int yes;
  REQUIRE(MPI_Initialized(&yes) == MPI_SUCCESS);
}

static void make_new_calls(int (*work)(void)) {
  MPI_Fint world = MPI_Comm_c2f(MPI_COMM_WORLD), size, error;
  ask_whether_started();
  MPI_Pcontrol(1, "locked");
  mpi_comm_size_(&world, &size, &error);
  REQUIRE(size == 1 && work() == 0 && write(create("data"), "x", 1) == 1);
  MPI_Pcontrol(-1, "locked");
}

static void under_both_locks(void) {
  lock(hold_both_locks);
  ask_whether_started();
  unlock();
  start_mpi();
  int (*work)(void) = (int (*)(void))dlsym(dlopen("./plug_in.so", RTLD_NOW), "work");
  lock(hold_both_locks);
  make_new_calls(work);
  unlock();
  tell("MPI_Initialized", 2);
  tell("MPI_Comm_size", 2);
  tell("MPI_Barrier", 5);
  tell("write", 1);
}

/* As while threadpoolctl lists the libraries. None of these calls waits for that without IPM. */
static void loader_calls_under_the_lists_lock(void) {
  start_mpi();
  void *first = dlopen("./plug_in.so", RTLD_NOW);
  lock(hold_list_of_files);
  void *again = dlopen("./plug_in.so", RTLD_NOW | RTLD_DEEPBIND);
  REQUIRE(again == first && dlsym(again, "MPI_Barrier"));
  make_new_calls((int (*)(void))dlsym(again, "work"));
  REQUIRE(dlclose(again) == 0);
  unlock();
  tell("MPI_Barrier", 5);
}

static void ask_in_child(pid_t child) {
  int status;
  if (!child) {
    alarm(HANG_S);
    ask_whether_started();
    _exit(0);
  }
  REQUIRE(child > 0 && waitpid(child, &status, 0) == child && status == 0);
}

static void fork_in_the_loader(void) {
  lock(hold_both_locks);
  ask_in_child(fork());
  unlock();
  start_mpi();
  lock(hold_both_locks);
  ask_in_child(fork());
  unlock();
  tell("MPI_Init_thread", 1);
}

static atomic_bool has_forked;
static atomic_long questions;

static void *keep_asking(void *unused) {
  for (; !has_forked; questions++) ask_whether_started();
  return unused;
}

/* Before MPI starts, each call takes IPM's own lock. The system call runs no handler of pthread_atfork. */
static void fork_in_our_lock(void) {
  pthread_t threads[2];
  for (int at = 0; at < 2; at++) REQUIRE(pthread_create(&threads[at], NULL, keep_asking, NULL) == 0);
  for (int turn = 0; turn < 40; turn++)
    ask_in_child(turn % 2 ? (pid_t)syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0) : fork());
  has_forked = true;
  for (int at = 0; at < 2; at++) pthread_join(threads[at], NULL);
  start_mpi();
  tell("MPI_Initialized", questions);
}

static __thread __attribute__((tls_model("initial-exec"))) volatile bool is_in_malloc;

void *calloc(size_t count, size_t bytes) {
  if (is_in_malloc) abort();
  return __libc_calloc(count, bytes);
}

static void *write_as_a_handler(void *fd) {
  is_in_malloc = true;
  bool has_written = write(*(int *)fd, "x", 1) == 1;
  is_in_malloc = false;
  REQUIRE(has_written);
  return NULL;
}

static void first_call_of_a_thread_in_malloc(void) {
  pthread_key_t key;
  pthread_t thread;
  for (int at = 0; at < 40; at++) REQUIRE(pthread_key_create(&key, NULL) == 0);
  start_mpi();
  REQUIRE(pthread_create(&thread, NULL, write_as_a_handler, &(int){create("data")}) == 0);
  pthread_join(thread, NULL);
  tell("write", 1);
}

static int run(int argc, char **argv) {
  SCENARIO(under_both_locks);
  SCENARIO(loader_calls_under_the_lists_lock);
  SCENARIO(fork_in_the_loader);
  SCENARIO(fork_in_our_lock);
  SCENARIO(first_call_of_a_thread_in_malloc);
  return 2;
}

int scenarios(int argc, char **argv) {
  alarm(2 * HANG_S);
  sem_init(&is_locked, 0, 0);
  sem_init(&may_unlock, 0, 0);
  return run(argc, argv) || MPI_Finalize();
}
