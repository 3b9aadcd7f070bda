#include <pthread.h>
#include <sched.h>

#include "base/clock.h"
#include "base/lock.h"
#include "modules/resources/resources.h"
#include "runtime/modules.h"

static atomic_bool is_running;

/* A mutex, since the ThreadSanitizer of a program does not see our atomics, and would report races. */
static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;

static uint64_t now_ns(void) { return ipm_clock_ns(CLOCK_MONOTONIC); }

/* A tick may not take the lock, and does not wait. Nor do the others for long: a handler may have jumped out of one. */
static bool take_turn(int tries) {
  while (pthread_mutex_trylock(&turn) != 0)
    if (tries-- == 0 || sched_yield() != 0) return false;
  return true;
}

static void end_turn(const bool *has_turn) {
  if (*has_turn) pthread_mutex_unlock(&turn);
}

#define IN_TURN(tries) __attribute__((cleanup(end_turn))) const bool has_turn = take_turn(tries)
enum { PATIENCE = 10000 };

static void follow(struct ipm_os_thread *thread) { ipm_thread_times_follow(thread, now_ns(), false); }
static void follow_new(struct ipm_os_thread *thread) { ipm_thread_times_follow(thread, now_ns(), true); }
static void drop(struct ipm_os_thread *thread) { ipm_thread_times_drop(thread, now_ns()); }

static void start_following(void) {
  IPM_LOCKED();
  ipm_memory_points_start(now_ns());
  ipm_census_visit_living(follow);
  is_running = true;
}

static void start(void) {
  ipm_describe_allotment();
  start_following();
}

static void read_all(void) {
  uint64_t now = now_ns();
  ipm_memory_points_add(now, ipm_thread_times_update(now));
}

static void tick(void) {
  IN_TURN(0);
  if (has_turn && is_running) read_all();
}

static void stop(void) {
  IPM_LOCKED();
  IN_TURN(PATIENCE);
  is_running = false;
  ipm_note_idle_host();
  if (!has_turn) return;
  read_all();
  ipm_census_visit_living(drop);
}

static void in_forked_child(void) { is_running = false; }

static void note_thread(struct ipm_os_thread *thread, bool begins) {
  if (!is_running) return;
  IN_TURN(PATIENCE);
  if (has_turn) (begins ? follow_new : drop)(thread);
}

IPM_MODULE(.on[IPM_START] = start, .on[IPM_RESTART] = start_following, .on[IPM_STOP] = stop,
           .on[IPM_FORK] = in_forked_child, .on_tick = tick, .on_os_thread = note_thread);
