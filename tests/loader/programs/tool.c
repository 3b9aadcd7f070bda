/* Another tool, which passes calls on by dlsym. With WITH_START it sees MPI_Init too, with TO_PMPI it asks for the
 * PMPI_ names, with BY_HANDLE it asks libmpi, and with AS_PMPI it also has a PMPI_ name itself. */
#include <dlfcn.h>
#include <mpi.h>
#include <stdio.h>

#if !defined(BY_HANDLE)
#define SCOPE RTLD_NEXT
#elif defined(OPEN_MPI)
#define SCOPE dlopen("libmpi.so.40", RTLD_NOW)
#else
#define SCOPE dlopen("libmpich.so.12", RTLD_NOW)
#endif

#ifdef TO_PMPI
#define BENEATH(name) ((__typeof__(name) *)dlsym(SCOPE, "P" #name))
#else
#define BENEATH(name) ((__typeof__(name) *)dlsym(SCOPE, #name))
#endif

#ifdef WITH_START
int MPI_Init(int *argc, char ***argv) { return BENEATH(MPI_Init)(argc, argv); }
int MPI_Finalize(void) { return BENEATH(MPI_Finalize)(); }
#endif

int MPI_Barrier(MPI_Comm comm) {
  puts("seen");
  return BENEATH(MPI_Barrier)(comm);
}

#ifdef AS_PMPI
int PMPI_Barrier(MPI_Comm comm) __attribute__((alias("MPI_Barrier")));
#endif
