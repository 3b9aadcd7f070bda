/* Stands between IPM and MPI, and aborts at any call that the merge would need and first_call.c does not make. */
#include <stdlib.h>

void PMPI_Isend(void), PMPI_Comm_create_group(void), PMPI_Test(void);

void PMPI_Isend(void) { abort(); }
void PMPI_Comm_create_group(void) { abort(); }
void PMPI_Test(void) { abort(); }
