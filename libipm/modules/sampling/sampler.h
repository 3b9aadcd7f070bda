/* A timer on each thread's CPU clock, and what its signal does. Such a timer runs only while the thread does, and the
 * kernel sends its signal on the way back to the program, so it never interrupts a system call. */
#pragma once

#include <signal.h>

#include "runtime/census.h"

/* All three need the lock. Arming returns 0 or an errno. */
int ipm_sampler_arm(const struct ipm_os_thread *thread, int signal, int hertz);
void ipm_sampler_disarm(struct ipm_os_thread *thread);
void ipm_sampler_thread_ends(struct ipm_os_thread *thread);

/* Gives the calling thread a stack for the signal, unless it has one: a coroutine's may have no room. */
void ipm_sampler_give_stack(void);

/* Needs the lock, and a calling thread with a place. While its own signal stack is too small, arming gives ENOSPC. */
void ipm_sampler_check_stack(void);

bool ipm_sampler_sent(const siginfo_t *signal);
void ipm_sampler_take(const siginfo_t *signal, void *context);

/* Waits for the samples that other threads are taking. The caller must not hold the lock. */
void ipm_samplers_settle(void);
