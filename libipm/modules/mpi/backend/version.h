/* Which release of MPI is running. It is often a later one than that of the backend's header. */
#pragma once

#include <stdbool.h>

/* MPICH from 4.2 on, or Intel MPI. */
bool is_newer_mpich(void);

/* Open MPI from 5.0.10 on. */
bool is_newer_open_mpi(void);
