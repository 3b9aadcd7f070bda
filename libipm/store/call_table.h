/* The calls that IPM knows, and what each means. The list is generated from the spec, and is the same for every MPI. */
#pragma once

#include "store/records.h"

#include "call_list.h"

enum ipm_call_id {
#define IPM_CALL_ID(name, ...) IPM_CALL_##name,
  IPM_CALLS(IPM_CALL_ID)
#undef IPM_CALL_ID
      IPM_CALL_COUNT
};
_Static_assert((int)IPM_CALL_COUNT <= (int)IPM_MAX_CALLS && (int)IPM_FAMILY_COUNT <= (int)IPM_MAX_FAMILIES &&
                   (int)IPM_PART_COUNT <= (int)IPM_MAX_PARTS && IPM_TRAIT_COUNT <= 32,
               "the spec fits the store");

/* The names are held in place: pointers would need relocating in every process that merely loads the library. */
extern const struct ipm_call_info ipm_call_table[IPM_CALL_COUNT];

static inline bool ipm_call_has(enum ipm_call_id id, enum ipm_trait trait) {
  return ipm_call_table[id].traits >> trait & 1;
}

/* The same as the table's, but known to the compiler. */
IPM_INLINE enum ipm_part ipm_part_of(enum ipm_call_id id) {
#define IPM_CALL_PART(name, family, part, ...) part,
  static const uint8_t parts[] = {IPM_CALLS(IPM_CALL_PART)};
#undef IPM_CALL_PART
  return parts[id];
}

/* The words that the table refers to. Each is terminated, and an empty one ends the list. */
const char *ipm_call_table_words(enum ipm_text_id list);

/* Puts the table and its words into the store, so that a spool explains itself. */
bool ipm_call_table_store(void);
