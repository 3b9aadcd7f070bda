/* Jobs that pass the limits on threads and on the store. */
#include <pthread.h>
#include <signal.h>

#include "scenario.h"

enum { MOST_THREADS = 1100, REGIONS = 600 };

static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;
static pthread_barrier_t all_done;
static int regions;

static void visit_regions(void) {
  for (int region = 0; region < regions; region++) {
    char label[16];
    snprintf(label, sizeof label, "r%d", region);
    MPI_Pcontrol(1, label);
    send_to_self(2);
    MPI_Pcontrol(-1, label);
  }
}

/* A thread that ended would leave its table to the next. */
static void *take_turn(void *unused) {
  pthread_mutex_lock(&turn);
  visit_regions();
  pthread_mutex_unlock(&turn);
  pthread_barrier_wait(&all_done);
  return unused;
}

static void run_threads(int count, int region_count) {
  static pthread_t threads[MOST_THREADS];
  pthread_attr_t small;
  start_mpi();
  regions = region_count;
  visit_regions();
  pthread_barrier_init(&all_done, NULL, count);
  pthread_attr_init(&small);
  pthread_attr_setstacksize(&small, 256 << 10);
  for (int at = 0; at < count; at++) REQUIRE(pthread_create(&threads[at], &small, take_turn, NULL) == 0);
  for (int at = 0; at < count; at++) pthread_join(threads[at], NULL);
  tell("MPI_Sendrecv", 2L * (count + 1) * regions);
}

static void many_threads(void) {
  run_threads(MOST_THREADS, 1);
  raise(SIGKILL);
}

static void many_totals(void) {
  run_threads(30, REGIONS);
  MPI_Finalize();
}

int main(int argc, char **argv) {
  SCENARIO(many_threads);
  SCENARIO(many_totals);
  return 2;
}
