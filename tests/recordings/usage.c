/* usage NAME [NUMBER]: known use of threads, cores and memory. Work is measured in CPU time, so load does not change
 * it. */
#define _GNU_SOURCE
#include <mpi.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

enum { STEPS = 4, PIECES = 24, PIECE_BYTES = 4000000, MOST_THREADS = 8 };
static const double STEP_S = 0.1, PIECE_S = 0.025;
static int rank, number;
static pthread_barrier_t barrier;
static pthread_spinlock_t gate;

static double cpu_s(void) {
  struct timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static inline __attribute__((always_inline)) void work(double seconds) {
  for (double end = cpu_s() + seconds; cpu_s() < end;)
    for (volatile int turn = 0; turn < 50000; turn++) continue;
}

static __attribute__((noinline)) void alone(void) { work(STEP_S); }

static __attribute__((noinline)) void *together(void *unused) {
  work(STEP_S);
  return unused;
}

static void run_threads(int count, void *(*function)(void *), void *(*own)(void *)) {
  pthread_t threads[MOST_THREADS];
  for (int at = 0; at < count; at++) pthread_create(&threads[at], NULL, function, NULL);
  if (own) own(NULL);
  for (int at = 0; at < count; at++) pthread_join(threads[at], NULL);
}

/* Two threads. With NUMBER 1, they are serial for half of the time. */
static void openmp(void) {
  for (int step = 0; step < STEPS; step++) {
    MPI_Pcontrol(1, "shared");
#pragma omp parallel num_threads(2)
    together(NULL);
    MPI_Pcontrol(-1, "shared");
    MPI_Pcontrol(1, "serial");
    if (number) alone();
    MPI_Pcontrol(-1, "serial");
  }
}

static void *follow(void *unused) {
  for (int step = 0; step < STEPS; step++) {
    pthread_barrier_wait(&barrier);
    if (number) pthread_spin_lock(&gate);
    if (number) pthread_spin_unlock(&gate);
    pthread_barrier_wait(&barrier);
    together(NULL);
  }
  return unused;
}

static void *lead(void *unused) {
  for (int step = 0; step < STEPS; step++) {
    pthread_spin_lock(&gate);
    pthread_barrier_wait(&barrier);
    alone();
    pthread_spin_unlock(&gate);
    pthread_barrier_wait(&barrier);
    together(NULL);
  }
  return unused;
}

/* Serial for half of the time. With NUMBER 1 the idle thread spins, and otherwise it sleeps. */
static void pthreads(void) {
  pthread_barrier_init(&barrier, NULL, 2);
  pthread_spin_init(&gate, PTHREAD_PROCESS_PRIVATE);
  run_threads(1, follow, lead);
}

static void *together_again(void *unused) { return together(unused); }

/* The same, with a new thread for each step, which begins in one of two functions. */
static void fresh(void) {
  for (int step = 0; step < STEPS; step++) {
    alone();
    run_threads(1, step % 2 ? together : together_again, together);
  }
}

static void *doze(void *unused) {
  for (;;) pause();
  return unused;
}

/* Two threads work. The main thread only waits for them, and another never wakes. */
static void bystanders(void) {
  pthread_t sleeper;
  pthread_create(&sleeper, NULL, doze, NULL);
  for (int step = 0; step < STEPS; step++) run_threads(2, together, NULL);
}

/* NUMBER threads in each rank. */
static void steps(void) {
  for (int step = 0; step < 2 * STEPS / number; step++) {
    run_threads(number - 1, together, together);
    MPI_Barrier(MPI_COMM_WORLD);
  }
}

static char *touched(size_t bytes) {
  char *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return memset(memory, 1, bytes);
}

/* Rank 1 takes 160 MB/s. With NUMBER 1 it is then killed. */
static void leak(void) {
  for (int piece = 0; piece < PIECES; piece++) {
    double start = cpu_s();
    if (rank == 1) touched(PIECE_BYTES);
    work(PIECE_S - (cpu_s() - start));
    MPI_Barrier(MPI_COMM_WORLD);
  }
  if (number && rank == 1) raise(SIGKILL);
  MPI_Barrier(MPI_COMM_WORLD);
}

/* As much, but at the start, and then some that each step gives back. */
static void level(void) {
  touched((size_t)PIECES * PIECE_BYTES);
  for (int piece = 0; piece < PIECES; piece++) {
    size_t bytes = (size_t)(piece % 5 + 1) * PIECE_BYTES;
    double start = cpu_s();
    char *memory = touched(bytes);
    work(PIECE_S - (cpu_s() - start));
    MPI_Barrier(MPI_COMM_WORLD);
    munmap(memory, bytes);
  }
}

static void nap(void) {
  touched((size_t)PIECES * PIECE_BYTES);
  usleep(1000 * number);
}

/* Rank 1 has slept for NUMBER ms before MPI_Init. */
static void late(void) { alone(); }

#define USAGE(name) \
  { #name, name }
static const struct {
  const char *name;
  void (*run)(void);
} usages[] = {USAGE(openmp), USAGE(pthreads), USAGE(fresh), USAGE(bystanders), USAGE(steps),
              USAGE(leak),   USAGE(level),    USAGE(nap),   USAGE(late)};

int main(int argc, char **argv) {
  int provided;
  if (argc < 2) return 2;
  number = argc > 2 ? (int)strtol(argv[2], NULL, 10) : 0;
  const char *early_rank = getenv("PMI_RANK");
  if (strcmp(argv[1], "late") == 0 && early_rank && strcmp(early_rank, "1") == 0) usleep(1000 * number);
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (size_t at = 0; at < sizeof usages / sizeof *usages; at++)
    if (strcmp(argv[1], usages[at].name) == 0) usages[at].run();
  MPI_Finalize();
  return 0;
}
