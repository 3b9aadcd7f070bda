/* The loaded files that return addresses lie in. */
#pragma once

#include "base/base.h"
#include "store/records.h"

enum ipm_owner {
  IPM_OWNER_PROGRAM,
  IPM_OWNER_LIBRARY,
  IPM_OWNER_INTERPRETER, /* the frames above say nothing of the script */
  IPM_OWNER_RUNTIME,     /* of C, C++ or Fortran, or MPI's C++ binding */
  IPM_OWNER_FORTRAN_BINDING,
  IPM_OWNER_LAYER, /* another tool between IPM and MPI, such as Darshan */
  IPM_OWNER_LIBMPI,
  IPM_OWNER_MPI_PART, /* MPI's plug-ins and transports, and IPM itself */
};

enum { IPM_MAX_BINARIES = 1024 };

struct ipm_place {
  enum ipm_owner owner;
  uint32_t binary;             /* IPM_MAX_BINARIES if it has no record */
  const uint8_t *unwind_index; /* .eh_frame_hdr, or NULL */
};

/* Records the program as binary 0, and gives the range of its code. */
bool ipm_binaries_start(uintptr_t *base, uintptr_t *bytes);

/* False if no loaded file holds the address. Asks the loader, so the lock must not be held. */
bool ipm_binaries_locate(uintptr_t address, struct ipm_place *place);

const struct ipm_binary *ipm_binary_with_id(uint32_t id);

/* Names the MPI library by an address in it, since its file may have any name. `init` is the next PMPI_Init; any other
 * file that holds it is a layer. */
void ipm_binaries_set_mpi(const void *in_libmpi, const void *init);
