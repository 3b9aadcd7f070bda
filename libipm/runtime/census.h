/* All threads of the process, whether or not they make calls. A thread that ends leaves its place to the next one that
 * starts in the same function, so a program that makes new threads for each step shows as many as run at once. */
#pragma once

#include <sys/types.h>
#include <time.h>

#include "base/number.h"

enum { IPM_CENSUS_PLACES = 1024 };

typedef void *ipm_thread_function(void *argument);

struct ipm_os_thread {
  ipm_thread_function *function; /* NULL for a thread that was not seen to start */
  void *argument;
  pid_t process, id;
  uint32_t place;
  bool is_taken, is_alive;
  bool serves_mpi; /* MPI started it, or a thread that MPI started did */
};

/* NULL in a thread that has no place. */
extern IPM_THREAD_LOCAL struct ipm_os_thread *ipm_this_os_thread;

/* Takes a place for a thread that is about to be made, or returns NULL. */
struct ipm_os_thread *ipm_census_expect(ipm_thread_function *function, void *argument, bool serves_mpi);
void ipm_census_cancel(struct ipm_os_thread *thread);

/* The new thread's first act. Modules hear of it, and of its end. */
void ipm_census_enter(struct ipm_os_thread *thread);

/* Makes the calling thread number 0, unless another is. */
void ipm_census_name_main(void);

/* The number by which the profile knows it. */
uint32_t ipm_census_number(const struct ipm_os_thread *thread);

/* Needs the lock. */
void ipm_census_visit_living(void (*visit)(struct ipm_os_thread *thread));

/* The kernel's name for its CPU clock. Unlike a pthread_t, it is safe to use once the thread has gone. */
static inline clockid_t ipm_cpu_clock_of(const struct ipm_os_thread *thread) {
  enum { OF_THREAD = 4, AS_SCHEDULED = 2 };
  return (clockid_t)(~(unsigned)thread->id << 3 | OF_THREAD | AS_SCHEDULED);
}
