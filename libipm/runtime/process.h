/* What the operating system and the environment say about this process. */
#pragma once

#include <sys/types.h>

#include "store/records.h"

/* The cookie is a new one, or the launcher's name for the job if that is not 0. The user is the account's number, since
 * asking for its name on every rank would flood a directory server; the one rank that needs it calls the second. */
struct ipm_identity ipm_identity_new(uint64_t launchers_name);
void ipm_identity_name_user(struct ipm_identity *identity);

/* Puts the host, the command and the settings into the store. */
void ipm_process_describe(struct ipm_rank *rank);

/* The name in the profile's own is the program's, unless a module has named the script that it runs. */
const char *ipm_process_name(void);
void ipm_process_name_script(const char *name);

/* How long that thread has been ready to run without a CPU, or 0 where the kernel does not say. */
uint64_t ipm_queued_ns_of(pid_t thread);
