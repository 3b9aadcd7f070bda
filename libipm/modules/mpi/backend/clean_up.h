/* MPI_Finalize deletes MPI_COMM_SELF's attributes last to first while MPI still works, so a callback of ours ends the
 * profile after the program's own. If one of those fails, Open MPI calls no more, and MPICH 4 returns the last one's
 * result. So stand-ins watch the program's callbacks. */
#pragma once

#include "modules/mpi/backend/abi.h"

/* Call it before the program can set any attribute. */
void end_inside_finalize(void (*end)(void));

/* Whether the program's MPI_Finalize is under way. */
extern bool is_finalizing;

MPI_Comm_delete_attr_function *watched(MPI_Comm_delete_attr_function *callback);
