#include "base/lock.h"

#include <pthread.h>

#include "base/base.h"

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static IPM_THREAD_LOCAL unsigned times_held;

struct ipm_lock ipm_lock(void) {
  struct ipm_lock lock = {.saved_errno = errno};
  if (!times_held) {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &lock.mask);
    pthread_mutex_lock(&mutex);
  }
  times_held++;
  return lock;
}

void ipm_unlock(const struct ipm_lock *lock) {
  if (--times_held == 0) {
    pthread_mutex_unlock(&mutex);
    pthread_sigmask(SIG_SETMASK, &lock->mask, NULL);
  }
  errno = lock->saved_errno;
}

void ipm_lock_reset(void) { pthread_mutex_init(&mutex, NULL); }
