#include "base/lock.h"

#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/number.h"

enum { WIPE_ON_FORK = 18 };

static atomic_bool is_in_use;
static IPM_THREAD_LOCAL unsigned times_held;

/* The mutex has a page to itself, which Linux 4.14 and later wipe in a child. That frees it there even after _Fork or
 * a raw system call, which run no handler, and in the handlers that run before ours. */
static pthread_mutex_t *mutex(void) {
  static char room[2 * IPM_LARGEST_PAGE];
  void *page = room + -(uintptr_t)room % IPM_LARGEST_PAGE;
  if (!is_in_use) {
    madvise(page, getpagesize(), WIPE_ON_FORK);
    is_in_use = true;
  }
  return page;
}

struct ipm_lock ipm_lock(void) {
  struct ipm_lock lock = {.saved_errno = errno};
  if (!times_held) {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &lock.mask);
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &lock.cancel_state);
    pthread_mutex_lock(mutex());
  }
  times_held++;
  return lock;
}

void ipm_unlock(const struct ipm_lock *lock) {
  if (--times_held == 0) {
    pthread_mutex_unlock(mutex());
    pthread_setcancelstate(lock->cancel_state, NULL);
    pthread_sigmask(SIG_SETMASK, &lock->mask, NULL);
  }
  errno = lock->saved_errno;
}

void ipm_lock_reset(void) {
  if (is_in_use) pthread_mutex_init(mutex(), NULL);
}
