/* The library's one lock, for cold paths. Its holder may take it again.
 *
 * Signals and cancellation wait while it is held, so that nothing can interrupt a change or leave with the lock. Its
 * holder calls neither malloc, the loader nor a wrapped function, since each of those may wait for the program. */
#pragma once

#include <signal.h>

struct ipm_lock {
  sigset_t mask;
  int saved_errno, cancel_state;
};
struct ipm_lock ipm_lock(void);
void ipm_unlock(const struct ipm_lock *lock);

/* Holds the lock, and keeps errno, to the end of the block. */
#define IPM_LOCKED() __attribute__((cleanup(ipm_unlock), unused)) const struct ipm_lock held_lock = ipm_lock()

/* For a forked child, which has only the thread that forked. That one never holds the lock. */
void ipm_lock_reset(void);
