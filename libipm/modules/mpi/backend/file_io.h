/* The rules for MPI-IO. */
#pragma once

#include "modules/mpi/backend/requests.h"

/* The id of the file, or 0. */
uint32_t file_of(MPI_File file);

void name_file(struct ipm_call *call, int error, const char *name, const MPI_File *opened);
void close_file(struct ipm_call *call, const MPI_File *file);

void end_file_access(struct ipm_call *call, const MPI_Status *status, uint64_t asked_for);
void post_file_access(struct ipm_call *call, MPI_Request request, uint64_t asked_for);

/* A split collective's bytes go on the row of its first half, as a nonblocking call's do. */
void begin_split_access(struct ipm_call *call, MPI_File file, uint64_t asked_for);
void end_split_access(struct ipm_call *call, MPI_File file, const MPI_Status *status);
