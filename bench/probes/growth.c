/* What the preloaded profiler adds to a call as the number of requests, sites, files or threads grows, on one rank.
 *
 * Bare and profiled batches alternate, and the median of their differences is kept. Time is the thread's own CPU time,
 * since there are more threads than cores. Threads are measured under MPI_THREAD_MULTIPLE, and all else without. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <mpi.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

#include "probe.h"

enum { BATCHES = 41, CALLS_IN_A_BATCH = 4000, USUAL_REQUESTS = 4, USUAL_SITES = 10, USUAL_FILES = 4, MOST = 100 };

#define MPI_CALLS(X) X(Send) X(Isend) X(Irecv) X(Waitall) X(Testany) X(Allreduce)
#define FILE_CALLS(X) X(pwrite) X(fwrite)
#define DECLARE_MPI(name) static __typeof__(MPI_##name) *name##_by[2];
#define DECLARE_FILE(name) static __typeof__(name) *name##_by[2];
#define LOOK_UP_MPI(name) name##_by[BARE] = dlsym(mpi, "PMPI_" #name), name##_by[TOOL] = MPI_##name;
#define LOOK_UP_FILE(name) name##_by[BARE] = dlsym(libc, #name), name##_by[TOOL] = name;

MPI_CALLS(DECLARE_MPI)
FILE_CALLS(DECLARE_FILE)

/* Makes some calls that use that many things, and returns how many. */
typedef int pattern(enum way way, int number);

static char data[MOST * USUAL_REQUESTS];
static MPI_Request requests[MOST * USUAL_REQUESTS];
static MPI_Status *volatile ignore = MPI_STATUSES_IGNORE; /* volatile: gcc misjudges MPICH's sentinel */
static FILE *files[MOST * USUAL_FILES];
static int descriptors[MOST * USUAL_FILES];

static void post(enum way way, int pairs) {
  for (int i = 0; i < pairs; i++) Irecv_by[way](data + i, 1, MPI_BYTE, 0, 0, MPI_COMM_SELF, &requests[i]);
}

static void finish(enum way way, int pairs) {
  for (int i = 0; i < pairs; i++) Isend_by[way]("x", 1, MPI_BYTE, 0, 0, MPI_COMM_SELF, &requests[pairs + i]);
  Waitall_by[way](2 * pairs, requests, ignore);
}

/* The profiler completes each request, so the time is shared among those. */
static int waitall_requests(enum way way, int number) {
  post(way, number / 2);
  finish(way, number / 2);
  return number;
}

static int testany_requests(enum way way, int number) {
  int index, done;
  post(way, number / 2);
  for (int i = 0; i < CALLS_IN_A_BATCH; i++) Testany_by[way](number / 2, requests, &index, &done, MPI_STATUS_IGNORE);
  finish(way, number / 2);
  return CALLS_IN_A_BATCH + number;
}

#define TEN(call) call call call call call call call call call call
#define AT_SITES(call)                     \
  if (number == USUAL_SITES) {             \
    TEN(call)                              \
  } else if (number == 10 * USUAL_SITES) { \
    TEN(TEN(call))                         \
  } else {                                 \
    TEN(TEN(TEN(call)))                    \
  }                                        \
  return number

/* NOLINTBEGIN(readability-function-size): the length is what is measured. */
static int send_sites(enum way way, int number) {
  AT_SITES(Send_by[way]("x", 1, MPI_BYTE, MPI_PROC_NULL, 0, MPI_COMM_WORLD););
}

static int allreduce_sites(enum way way, int number) {
  int one = 1, sum;
  AT_SITES(Allreduce_by[way](&one, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_SELF););
}

static int fwrite_sites(enum way way, int number) { AT_SITES(fwrite_by[way]("x", 1, 1, files[0]);); }
/* NOLINTEND(readability-function-size) */

static int pwrite_files(enum way way, int number) {
  for (int i = 0; i < number; i++) pwrite_by[way](descriptors[i], "x", 1, 0);
  return number;
}

static int fwrite_files(enum way way, int number) {
  for (int i = 0; i < number; i++) fwrite_by[way]("x", 1, 1, files[i]);
  return number;
}

static int send_threads(enum way way, int number) {
  (void)number;
  return send_sites(way, USUAL_SITES);
}

static int floor_pattern(enum way way, int number) {
  (void)way, (void)number;
  two_clock_reads();
  return 1;
}

static double cpu_ns(void) {
  struct timespec t;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &t);
  return (double)t.tv_sec * 1e9 + (double)t.tv_nsec;
}

static double batch_ns(pattern *calls, enum way way, int number) {
  int made = 0;
  double start = cpu_ns();
  while (made < CALLS_IN_A_BATCH) made += calls(way, number);
  return (cpu_ns() - start) / made;
}

struct measurement {
  pattern *calls;
  int number;
  double bare[BATCHES], added[BATCHES], floor_ns[BATCHES];
};

static void *measure(void *argument) {
  struct measurement *it = argument;
  for (int batch = 0; batch < BATCHES; batch++) {
    it->bare[batch] = batch_ns(it->calls, BARE, it->number);
    it->added[batch] = batch_ns(it->calls, TOOL, it->number) - it->bare[batch];
    it->floor_ns[batch] = batch_ns(floor_pattern, BARE, 0);
  }
  return NULL;
}

static void print(const char *name, struct measurement *it) {
  char label[64];
  snprintf(label, sizeof label, "%s:%d", name, it->number);
  print_cost(label, median(it->bare, BATCHES), median(it->floor_ns, BATCHES), median(it->added, BATCHES));
}

static void grow(const char *name, pattern *calls, int usual) {
  for (int times = 1; times <= MOST; times *= 10) {
    struct measurement it = {.calls = calls, .number = times * usual};
    measure(&it);
    print(name, &it);
  }
}

static void grow_threads(void) {
  static struct measurement each[MOST];
  pthread_t threads[MOST];
  for (int count = 1; count <= MOST; count *= 10) {
    for (int i = 0; i < count; i++) {
      each[i] = (struct measurement){.calls = send_threads, .number = count};
      if (pthread_create(&threads[i], NULL, measure, &each[i])) abort();
    }
    for (int i = 0; i < count; i++) pthread_join(threads[i], NULL);
    print("Send/threads", &each[count - 1]);
  }
}

void probe(void) {
  void *libc = dlopen("libc.so.6", RTLD_NOW), *mpi = dlopen(MPI_LIBRARY, RTLD_NOW);
  MPI_CALLS(LOOK_UP_MPI)
  FILE_CALLS(LOOK_UP_FILE)
  int level;
  MPI_Query_thread(&level);
  if (level == MPI_THREAD_MULTIPLE) {
    grow_threads();
    return;
  }
  for (int i = 0; i < MOST * USUAL_FILES; i++) {
    char name[32];
    snprintf(name, sizeof name, "growth.%d", i);
    if (!(files[i] = fopen(name, "w"))) abort();
    descriptors[i] = fileno(files[i]);
    unlink(name);
    /* A stream's first calls take a slower way, and bare calls between them would prolong that. */
    for (int call = 0; call < CALLS_IN_A_BATCH; call++) fwrite_by[TOOL]("x", 1, 1, files[i]);
  }
  grow("Waitall/requests", waitall_requests, USUAL_REQUESTS);
  grow("Testany/requests", testany_requests, USUAL_REQUESTS);
  grow("Send/sites", send_sites, USUAL_SITES);
  grow("Allreduce/sites", allreduce_sites, USUAL_SITES);
  grow("fwrite/sites", fwrite_sites, USUAL_SITES);
  grow("fwrite/files", fwrite_files, USUAL_FILES);
  grow("pwrite/files", pwrite_files, USUAL_FILES);
}
