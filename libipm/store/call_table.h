/* The calls that IPM knows. The list is generated from the standard, and is the same for every MPI. */
#pragma once

#include "store/records.h"

#include "call_list.h"

enum ipm_trait {
  IPM_COMPLETES = 1,     /* a Wait or Test: MPI-IO may work inside it */
  IPM_BINDING_HELPER = 2 /* Fortran's binding layers also make this call for their own needs */
};

enum ipm_call_id {
#define IPM_CALL_ID(name, kind, traits) IPM_CALL_##name,
  IPM_CALLS(IPM_CALL_ID)
#undef IPM_CALL_ID
      IPM_CALL_COUNT
};
_Static_assert((int)IPM_CALL_COUNT <= (int)IPM_MAX_CALLS, "a call's id fits its field");

/* The names are held in place: pointers would need relocating in every process that merely loads the library. */
extern const struct ipm_call_info {
  char name[38];
  uint8_t kind, traits;
} ipm_call_table[IPM_CALL_COUNT];

/* The same as the table's, but known to the compiler. */
static inline __attribute__((always_inline)) enum ipm_kind ipm_kind_of(enum ipm_call_id id) {
#define IPM_CALL_KIND(name, kind, traits) kind,
  static const uint8_t kinds[] = {IPM_CALLS(IPM_CALL_KIND)};
#undef IPM_CALL_KIND
  return kinds[id];
}

/* Puts the names into the store, so that a spool explains itself. Needs the lock. */
bool ipm_calls_describe(void);
