/* The sampling module borrows a signal that the program does not use, and gives it back when the program asks. */
#pragma once

#include <signal.h>
#include <stdbool.h>

/* The borrowed signal, or 0. */
int ipm_sampling_signal(void);

/* Whether this process has borrowed that one. A child of vfork shares the memory, but not the signals. */
bool ipm_sampling_has(int signal);

/* What the program had for it. */
const struct sigaction *ipm_sampling_programs_action(void);

/* Both need the lock. Between them the signal is as the program left it; afterwards sampling goes on with whichever is
 * free, and is not `wanted`. */
void ipm_sampling_give_back(void);
void ipm_sampling_borrow(const sigset_t *wanted);

/* glibc's own. */
int ipm_real_sigaction(int signal, const struct sigaction *action, struct sigaction *old);

/* Needs the lock. The calling thread's signal stack may have changed. */
void ipm_sampling_note_stack(void);
