/* The wrappers that are written by hand: those that start and end MPI, and MPI_Pcontrol. */
#pragma once

#include "modules/mpi/backend/abi.h"

int wrap_MPI_Init(int *argc, char ***argv);
int wrap_MPI_Init_thread(int *argc, char ***argv, int required, int *provided);
int wrap_MPI_Finalize(void);
int wrap_MPI_Pcontrol(int level, ...);

#ifdef HAS_SESSIONS
int wrap_MPI_Session_init(MPI_Info info, MPI_Errhandler errhandler, MPI_Session *session);
int wrap_MPI_Session_finalize(MPI_Session *session);

/* Opening a session is local, so other ranks may never open one. Only when the program makes a communicator of
 * all ranks is it known that they are all here, and that they can meet without waiting for ever. */
void join_through(MPI_Comm comm);
#endif
