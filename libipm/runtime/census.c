#include "runtime/census.h"

#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "runtime/modules.h"
#include "store/store.h"

IPM_THREAD_LOCAL struct ipm_os_thread *ipm_this_os_thread;

/* Place 0 is kept for a main thread that was not seen to start, as the process's first is. */
static struct ipm_os_thread threads[IPM_CENSUS_PLACES];
static uint32_t places_used = 1, main_place;
static pthread_key_t exit_hook;

static void leave(void *thread) {
  IPM_LOCKED();
  ipm_modules_note_os_thread(thread, false);
  ipm_this_os_thread = NULL;
  ipm_census_cancel(thread);
}

static bool has_exit_hook(void) {
  static bool is_made;
  return is_made = is_made || pthread_key_create(&exit_hook, leave) == 0;
}

struct ipm_os_thread *ipm_census_expect(ipm_thread_function *function, void *argument, bool serves_mpi) {
  IPM_LOCKED();
  serves_mpi |= ipm_this_os_thread && ipm_this_os_thread->serves_mpi;
  uint32_t place = 1;
  while (place < places_used && (threads[place].is_taken || threads[place].function != function ||
                                 threads[place].serves_mpi != serves_mpi || place == main_place))
    place++;
  if (place == IPM_CENSUS_PLACES && ipm_is_active(ipm_state())) ipm_note_loss(IPM_LOST_CENSUS);
  if (place == IPM_CENSUS_PLACES || !has_exit_hook()) return NULL;
  if (place == places_used) places_used++;
  threads[place] =
      (struct ipm_os_thread){function, argument, .place = place, .is_taken = true, .serves_mpi = serves_mpi};
  return &threads[place];
}

void ipm_census_cancel(struct ipm_os_thread *thread) {
  IPM_LOCKED();
  thread->is_taken = thread->is_alive = false;
}

static void take_place(struct ipm_os_thread *thread) {
  thread->process = getpid();
  thread->id = (pid_t)syscall(SYS_gettid);
  thread->is_alive = true;
  ipm_this_os_thread = thread;
}

void ipm_census_enter(struct ipm_os_thread *thread) {
  IPM_KEEP_ERRNO();
  pthread_setspecific(exit_hook, thread);
  IPM_LOCKED();
  take_place(thread);
  ipm_modules_note_os_thread(thread, true);
}

void ipm_census_name_main(void) {
  static bool is_named;
  IPM_LOCKED();
  if (is_named) return;
  is_named = true;
  take_place(ipm_this_os_thread ? ipm_this_os_thread : &threads[0]); /* anew, since this may be a forked child */
  main_place = ipm_this_os_thread->place;
  if (!main_place || getpid() == ipm_this_os_thread->id) return;
  threads[0] = (struct ipm_os_thread){.process = getpid(), .id = getpid(), .is_alive = true};
}

uint32_t ipm_census_number(const struct ipm_os_thread *thread) {
  if (thread->place == main_place) return 0;
  return thread->place ? thread->place : main_place;
}

void ipm_census_visit_living(void (*visit)(struct ipm_os_thread *thread)) {
  pid_t process = getpid();
  for (uint32_t place = 0; place < places_used; place++)
    if (threads[place].is_alive && threads[place].process == process) visit(&threads[place]);
}
