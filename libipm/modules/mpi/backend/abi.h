/* This backend's MPI: its header, its functions, and all that differs between ABIs. */
#pragma once

#include <mpi.h>
#include <stdint.h>

#include "modules/mpi/interface.h"

/* Headers that declare variables hide them, so that the wrappers reach those without the global offset table. */
#pragma GCC visibility push(hidden)

extern ipm_function real_functions[IPM_FUNCTION_COUNT];

/* Open MPI's own flag, where it has one: whether the job goes on when a rank dies. */
extern const bool *tolerates_faults;

/* MPI's own function. The backend never calls MPI in any other way. */
#define REAL(name) ((__typeof__(name) *)real_functions[IPM_FUNCTION_##name])

/* A handle, be it a pointer or an int, as a key. The added bit keeps even a bad one from looking like a free or hidden
 * slot. */
#define KEY(handle) \
  (sizeof(__typeof__(handle)) == 4 ? (uint32_t)(uintptr_t)(handle) | 1UL << 32 : (uintptr_t)(handle) << 2 | 2)

/* Open MPI 6 defines the version as -1 where it keeps to its own ABI. */
#if defined(MPI_ABI_VERSION) && MPI_ABI_VERSION > 0
#define HAS_STANDARD_ABI
#endif

#if MPI_VERSION >= 4 || (defined(OPEN_MPI) && OMPI_MAJOR_VERSION >= 5)
#define HAS_SESSIONS
#endif

#if defined(OPEN_MPI) && !defined(HAS_STANDARD_ABI)
#define HAS_OPEN_MPI_ABI
/* Open MPI's constants are the addresses of objects, which a library that does not link to it must look up. */
#define PREDEFINED_OBJECTS(X) \
  X(ompi_mpi_comm_world)      \
  X(ompi_mpi_comm_self)       \
  X(ompi_mpi_comm_null)       \
  X(ompi_mpi_info_null)       \
  X(ompi_mpi_errors_return)   \
  X(ompi_mpi_byte)            \
  X(ompi_mpi_op_no_op)        \
  X(ompi_request_null)        \
  X(ompi_message_no_proc)
#define DECLARE_OBJECT(name) extern void *found_##name;
PREDEFINED_OBJECTS(DECLARE_OBJECT)
#undef OMPI_PREDEFINED_GLOBAL
#define OMPI_PREDEFINED_GLOBAL(type, name) ((type)found_##name)
#else
#define PREDEFINED_OBJECTS(X)
#endif

/* The two older ABIs fix the layout of a status, and reading it saves two calls a receive. */
IPM_INLINE uint64_t status_bytes(const MPI_Status *status) {
#if defined(HAS_STANDARD_ABI)
  MPI_Count bytes = 0;
  REAL(MPI_Get_elements_x)(status, MPI_BYTE, &bytes);
  return bytes > 0 ? bytes : 0;
#elif defined(OPEN_MPI)
  return status->_ucount;
#else
  return (uint64_t)((uint32_t)status->count_hi_and_cancelled >> 1) << 32 | (uint32_t)status->count_lo;
#endif
}

/* The size of a predefined type where its handle tells it, as in MPICH; otherwise 0. */
IPM_INLINE uint64_t size_in_handle(MPI_Datatype type) {
#if defined(MPICH) && !defined(HAS_STANDARD_ABI)
  uint32_t beyond_one_byte = (uint32_t)type - 0x4c000100;
  return beyond_one_byte < 0xff00 ? (beyond_one_byte >> 8) + 1 : 0;
#else
  (void)type;
  return 0;
#endif
}

IPM_INLINE bool status_is_cancelled(const MPI_Status *status) {
#if defined(HAS_STANDARD_ABI)
  int cancelled = 0;
  REAL(MPI_Test_cancelled)(status, &cancelled);
  return cancelled;
#elif defined(OPEN_MPI)
  return status->_cancelled;
#else
  return status->count_hi_and_cancelled & 1;
#endif
}

#pragma GCC visibility pop
