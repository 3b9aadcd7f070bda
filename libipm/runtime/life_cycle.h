/* What each event of a rank's life does. An event that state.c does not allow in the present state does nothing.
 * The usual order is prepare, describe, name_job, start, stop, finish. */
#pragma once

#include "runtime/state.h"
#include "store/records.h"

/* Sets up the store on first use, and returns the state. */
enum ipm_state ipm_life_prepare(void);
void ipm_life_disable(void);

/* False while the constructors of the libraries beneath this one run. */
bool ipm_program_has_started(void);

/* Reads the settings again, which the program may change until MPI starts. */
void ipm_life_read_settings(void);

/* Says which rank this is, once. */
void ipm_life_describe(int rank, int ranks, const char *mpi_library);

/* Makes this the rank that speaks for the job, as the first one that has the library. It warns of bad settings. */
void ipm_life_take_lead(void);
bool ipm_life_leads(void);

/* Gives the rank its job's identity, and a spool of that name if there is to be one. Before the start this attaches the
 * spool; afterwards it only renames it, so the store never moves under a thread that records. Returns 0, or as an errno
 * why there is no such spool. */
int ipm_life_name_job(const struct ipm_identity *identity);

/* Starts the wall time, with the calling thread as the main one; after a stop, lets it go on. */
void ipm_life_start(uint64_t init_ticks);

void ipm_life_pause(void);

/* False if recording was not paused. */
bool ipm_life_resume(void);

void ipm_life_stop(void);
void ipm_life_count_hosts(int hosts);

/* The profile is written. The spool goes, unless it holds what the profile lacks. */
void ipm_life_finish(bool keeps_spool);
