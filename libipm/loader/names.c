#include "loader/names.h"

#include <stdlib.h>

#include "base/base.h"

extern const char ipm_trampolines_start[], ipm_trampolines_end[];

/* The generator sorts them. */
#define PROFILING_NAME(name) "P" #name,
static const char profiling_names[IPM_FUNCTION_COUNT][40] = {IPM_FUNCTIONS(PROFILING_NAME)};

const char *ipm_name_text(int name) {
  const char *text = profiling_names[ipm_function_of(name)];
  return ipm_is_profiling_name(name) ? text : text + 1;
}

static int compare(const void *mpi_name, const void *profiling_name) {
  return strcmp(mpi_name, (const char *)profiling_name + 1);
}

int ipm_name_number(const char *text) {
  const char *mpi_name = text[0] == 'P' ? text + 1 : text;
  if (mpi_name[0] != 'M') return IPM_NO_NAME;
  const char(*found)[40] = bsearch(mpi_name, profiling_names, IPM_FUNCTION_COUNT, sizeof *profiling_names, compare);
  if (!found) return IPM_NO_NAME;
  return mpi_name == text ? ipm_mpi_name(found - profiling_names) : ipm_profiling_name(found - profiling_names);
}

bool ipm_asks_for_version(enum ipm_function_id function) {
  return function == IPM_FUNCTION_MPI_Get_version || function == IPM_FUNCTION_MPI_Get_library_version ||
         function == IPM_FUNCTION_MPI_Abi_get_version || function == IPM_FUNCTION_MPI_Abi_get_info;
}

bool ipm_is_trampoline(uintptr_t address) {
  return address >= (uintptr_t)ipm_trampolines_start && address < (uintptr_t)ipm_trampolines_end;
}
