/* Tells the census of each new thread, whichever runtime makes it. */
#include <pthread.h>

#include "loader/next.h"
#include "runtime/call.h"
#include "runtime/census.h"

/* It ends in a jump, so the thread's stack holds no frame of ours. */
IPM_BEFORE_SANITIZERS static void *run(void *place) {
  struct ipm_os_thread *thread = place;
  ipm_census_enter(thread);
  return thread->function(thread->argument);
}

static struct ipm_os_thread *expect(ipm_thread_function *function, void *argument) {
  return ipm_state() == IPM_OFF ? NULL : ipm_census_expect(function, argument, ipm_thread_is_starting_mpi);
}

WRAP(int, pthread_create,
     (pthread_t * handle, const pthread_attr_t *attributes, ipm_thread_function *function, void *argument)) {
  struct ipm_os_thread *thread = expect(function, argument);
  int error = NEXT(pthread_create)(handle, attributes, thread ? run : function, thread ? thread : argument);
  if (error && thread) ipm_census_cancel(thread);
  return error;
}

/* C11's threads return an int, in the same register. */
WRAP(int, thrd_create, (void *handle, ipm_thread_function *function, void *argument)) {
  struct ipm_os_thread *thread = expect(function, argument);
  int error = NEXT(thrd_create)(handle, thread ? run : function, thread ? thread : argument);
  if (error && thread) ipm_census_cancel(thread);
  return error;
}
