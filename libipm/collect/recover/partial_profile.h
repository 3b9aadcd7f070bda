/* Makes a profile of a job's spool files, holding one rank in memory at a time. */
#pragma once

#include "collect/recover/spools.h"

/* Writes it to standard output. `ended_epoch_ns` is when the job died, or 0. */
void write_recovered_profile(struct spool_files job, uint64_t ended_epoch_ns);

/* Prints the file name that the library would have given the profile. */
void print_profile_name(struct spool_files job);
