/* A rank's life, as the backend leads it: prepare, identify, begin, end. */
#pragma once

#include "base/base.h"
#include "store/records.h"

/* Reads the settings as MPI is about to start. Rank 0 later passes on its own `log` and `report`. */
IPM_EXPORT const struct ipm_settings *ipm_job_prepare(void);

/* A new cookie, and the user's name; for rank 0 to share. */
IPM_EXPORT struct ipm_identity ipm_job_new_identity(void);

/* Starts the wall time, with the calling thread as the main one. After ipm_job_end, it goes on recording. */
IPM_EXPORT void ipm_job_begin(uint64_t init_ticks);

/* Describes the rank in the store. Rank 0 warns of bad settings. */
IPM_EXPORT void ipm_job_describe(int rank, int ranks, const char *mpi_library);

/* Takes the job's identity, and starts the spool if there is to be one. Returns 0, or why it could not, as an errno. */
IPM_EXPORT int ipm_job_join(const struct ipm_identity *identity);

IPM_EXPORT void ipm_job_warn_of_spools(int failures, int error);
IPM_EXPORT void ipm_job_warn_of_memory(bool has_profile);

/* Stops the wall time and the recording. */
IPM_EXPORT void ipm_job_end(void);

/* Lets calls count again after ipm_job_end, as they do before the first start. */
IPM_EXPORT void ipm_job_reopen(void);

/* The profile is safe, so the spool is not needed. */
IPM_EXPORT void ipm_job_drop_spool(void);
