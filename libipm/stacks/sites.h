/* Where a call came from. A call from the program itself needs only its return address; from a library, the
 * stack is walked up to the program. */
#pragma once

#include "stacks/binaries.h"
#include "stacks/walk_cache.h"

/* The registers of the function that made the call. */
struct ipm_caller {
  uintptr_t address, stack, frame;
};

/* Valid only in the function that was called, which it gives a frame pointer. */
#define IPM_CALLER_WORDS                                                     \
  (uintptr_t) __builtin_return_address(0), (uintptr_t)__builtin_dwarf_cfa(), \
      *(const uintptr_t *)__builtin_frame_address(0)
#define IPM_CALLER ((struct ipm_caller){IPM_CALLER_WORDS})

struct ipm_origin {
  uint32_t site;
  uint8_t owner;        /* of the return address */
  bool reaches_program; /* with no frame of MPI between */
};

bool ipm_sites_start(void);

/* Makes every site at least that many frames deep. */
void ipm_sites_set_depth(int frames);

/* Offsets from the base that lie below these bytes are whole sites. */
uintptr_t ipm_sites_program_base(void);
uintptr_t ipm_sites_direct_bytes(void);

struct ipm_origin ipm_trace_origin(const struct ipm_caller *caller);

/* Whether the whole stack can be walked, and has no frame of IPM, of MPI or of a signal. */
bool ipm_stack_holds_no_call(const struct ipm_caller *caller);

/* The same, noting what the walk read. */
struct ipm_origin ipm_trace_walk(const struct ipm_caller *caller, struct ipm_walk *noted);

bool ipm_address_is_in_program(uintptr_t address);

/* Whether the function that holds the address is named after that call, as mpi_comm_size_f08_ is. */
bool ipm_address_is_in_binding_of(uintptr_t address, const char *call_name);

/* Another library may come to lie where an unloaded one did. */
void ipm_sites_forget_addresses(void);
