/* Finding the process's MPI, its functions and its backend.
 *
 * This is the one use of the loader, and of its locks, that a wrapped call can lead to. It happens at start-up if the
 * program is linked to MPI, and otherwise in the first MPI call. */
#pragma once

#include "base/base.h"
#include "elf/files.h"
#include "loader/names.h"

/* A function that every MPI has and that has no trampoline, so that it leads to the MPI. */
#define IPM_LANDMARK "PMPI_Wtime"

struct ipm_binding {
  void *libmpi;                    /* a handle, which keeps it loaded */
  struct ipm_file files[2];        /* that file, whose name may be any, and the one that holds its objects */
  const char *abi;                 /* NULL if it is none that IPM knows */
  const ipm_function *wrappers;    /* NULL without a backend */
  int (*is_initialized)(int *yes); /* the MPI's own, behind any tool */
  /* Where each MPI_ and each PMPI_ name would lead without IPM; NULL for one that is missing. */
  ipm_function by_mpi_name[IPM_FUNCTION_COUNT], real[IPM_FUNCTION_COUNT];
  bool has_tool[IPM_FUNCTION_COUNT]; /* those two lie in different files */
};

/* NULL until an MPI is found. */
const struct ipm_binding *ipm_binding(void);

/* Binds unless that is done. Of MPIs that were loaded privately, it prefers the one that the file at `near` uses.
 * Where there is no MPI, it returns NULL and has taken no lock. */
const struct ipm_binding *ipm_bind(uintptr_t near);

static inline ipm_function ipm_behind(const struct ipm_binding *binding, int name) {
  return (ipm_is_profiling_name(name) ? binding->real : binding->by_mpi_name)[ipm_function_of(name)];
}

static inline bool ipm_mpi_holds(const struct ipm_binding *binding, ipm_function function) {
  return ipm_file_holds(&binding->files[0], (uintptr_t)function) ||
         ipm_file_holds(&binding->files[1], (uintptr_t)function);
}

/* Set by the trampolines: the return address of the latest call that came by a PMPI_ name. */
extern IPM_THREAD_LOCAL uintptr_t ipm_last_pmpi_caller;
