/* The rules for a call's bytes. They run only after success, and read only significant arguments. */
#pragma once

#include "modules/mpi/backend/ranks.h"

#pragma GCC visibility push(hidden)

extern struct ipm_handles known_types;

uint64_t learn_type(MPI_Datatype type);

/* MPI reuses a freed handle, so its cached size must go with it. */
void forget_datatype(MPI_Datatype type);

/* What goes to, or comes from, each of several ranks. */
struct blocks {
  const void *counts; /* NULL where all have `count` */
  size_t count_bytes; /* a large-count call's are wider */
  MPI_Count count;
  const MPI_Datatype *types; /* NULL where all have `type` */
  MPI_Datatype type;
};

#define EQUAL(each, its_type) ((struct blocks){.count = (each), .type = (its_type)})
#define BLOCKS(array, its_type) ((struct blocks){.counts = (array), .count_bytes = sizeof *(array), .type = (its_type)})
#define TYPED(array, its_types) \
  ((struct blocks){.counts = (array), .count_bytes = sizeof *(array), .types = (its_types)})

uint64_t block_at(struct blocks blocks, int index);
uint64_t all_blocks(const struct ranks *ranks, struct blocks blocks);
uint64_t neighbours_blocks(struct ranks *ranks, MPI_Comm comm, struct blocks blocks);

/* This rank's block, which with MPI_IN_PLACE only the other side's arguments describe. */
uint64_t own_block(const struct ranks *ranks, const void *buffer, MPI_Count count, MPI_Datatype type,
                   struct blocks in_place);

#pragma GCC visibility pop

/* With no elements, the type may be a null handle. */
IPM_INLINE uint64_t block(MPI_Count count, MPI_Datatype type) {
  if (IPM_UNLIKELY(count <= 0)) return 0;
  if (IPM_LIKELY(size_in_handle(type))) return count * size_in_handle(type);
  struct ipm_slot *slot = ipm_handles_find(&known_types, KEY(type));
  return count * (IPM_LIKELY(slot) ? slot->number : learn_type(type));
}
