/* What the launcher can tell, which MPI cannot: which ranks have the library, and what the job is called.
 *
 * MPI's start exchanges keys through the launcher, behind a barrier. Each rank adds a key of its own before that
 * barrier, so afterwards a missing key means a rank without the library. No barrier and no MPI message is added. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* These stand around a start of MPI. Only a rank that `signs_in` says anything to the launcher. */
void ipm_launcher_listen(bool signs_in);
void ipm_launcher_stop_listening(void);

/* Says whether a rank has signed in. NULL where the launcher cannot tell. Needs a communicator of all ranks to exist.
 */
typedef bool ipm_presence(int rank);
ipm_presence *ipm_launcher_presence(int own_rank, const char *mpi_library);

/* The same on all ranks of this job and different for other jobs, or 0. */
uint64_t ipm_launcher_job_hash(void);

/* For the wrapper of `write`, before it passes on the bytes of a thread whose MPI is starting. */
void ipm_launcher_sees_write(int fd, const char *bytes, size_t length);
