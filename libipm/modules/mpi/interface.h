/* The border between libipm.so and a backend, which is the part of the MPI module that is built once for each MPI.
 *
 * A backend includes no other header of the library than this one. It inlines the hot path, and so depends on the
 * layout of all that is included here: the build hashes these headers into IPM_BACKEND_STAMP, and the loader refuses a
 * backend with another stamp. Every decision about the job, its spool and its profile stays on this side. */
#pragma once

#include "base/handles.h"
#include "collect/channel.h"
#include "loader/backend.h"
#include "modules/mpi/pcontrol.h"
#include "runtime/call.h"
#include "store/communicators.h"
#include "store/file_names.h"
#include "store/request_records.h"

struct ipm_mpi_world {
  int rank, ranks;
  const char *library; /* its name and version */
  bool is_spawned;
};

/* These stand around a real call that starts MPI or a session; the second counts it. If the first returns 0, the call
 * is none of the profile's business; otherwise, it returns the time. */
IPM_EXPORT uint64_t ipm_mpi_before_start(void);
IPM_EXPORT void ipm_mpi_after_start(enum ipm_call_id id, struct ipm_caller caller);

/* Between those two, MPI has started: the wall time runs from here, unless it does already. With a channel this is
 * collective, and joins the ranks; a session has none at first, and calls it again once it has one. */
IPM_EXPORT void ipm_mpi_started(const struct ipm_mpi_world *world, const struct ipm_channel *channel, uint64_t since);

/* MPI_Finalize is entered. The program's clean-up callbacks come next, and then ipm_mpi_ending. */
IPM_EXPORT void ipm_mpi_finalizing(void);

/* MPI is about to end. Collective once the ranks have joined. After the end of a session, another may start. */
IPM_EXPORT void ipm_mpi_ending(bool may_start_again);

/* MPI_Finalize has returned, perhaps with no ipm_mpi_ending. */
IPM_EXPORT void ipm_mpi_finalized(void);

/* Whether the program has ever called MPI_File_open. */
extern IPM_EXPORT atomic_bool ipm_mpi_has_files;
