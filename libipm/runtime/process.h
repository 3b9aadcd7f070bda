/* What the operating system and the environment say about this process. */
#pragma once

#include "store/records.h"

/* A new cookie. The user is the account's number, since asking for its name on every rank would flood a directory
 * server; the one rank that needs it calls ipm_identity_name_user. */
struct ipm_identity ipm_identity_new(void);
void ipm_identity_name_user(struct ipm_identity *identity);

/* Puts the host, the command and the settings into the store. */
void ipm_process_describe(struct ipm_rank *rank);

/* How long this thread has been ready to run without a CPU, or 0 where the kernel does not say. */
uint64_t ipm_thread_queued_ns(void);
