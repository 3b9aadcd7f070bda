/* Lies over Open MPI 4 as Open MPI 6's libmpi lies over libopen_mpi, or with ABI_VERSION=1 as its libmpi_abi does. It
 * also has a function that is newer than the backend. With LIBRARY_VERSION it stands for a vendor's MPICH instead. */
#include <string.h>

#ifndef ABI_VERSION
#define ABI_VERSION (-1)
#endif

double PMPI_Wtime(void) { return 0; }

int MPI_Abi_get_version(int *major, int *minor) {
  *major = *minor = ABI_VERSION;
  return 0;
}

int PMPI_Session_init(void) { return 0; }
int MPI_Session_init(void) __attribute__((alias("PMPI_Session_init")));

#ifdef LIBRARY_VERSION
int MPIR_Dup_fn(void) { return 0; }

int PMPI_Get_library_version(char *text, int *length) {
  *length = (int)(stpcpy(text, LIBRARY_VERSION) - text);
  return 0;
}
#endif
