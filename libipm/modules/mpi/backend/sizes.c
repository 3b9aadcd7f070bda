#include "modules/mpi/backend/sizes.h"

struct ipm_handles known_types;

uint64_t learn_type(MPI_Datatype type) {
  MPI_Count bytes = 0;
  if (REAL(MPI_Type_size_x)(type, &bytes) != MPI_SUCCESS || bytes < 0) return 0;
  struct ipm_slot *slot = ipm_handles_hold(&known_types, KEY(type), true);
  if (slot) {
    slot->number = bytes;
    ipm_slot_name(slot, KEY(type));
  }
  return bytes;
}

void forget_datatype(MPI_Datatype type) {
  for (struct ipm_slot *slot; (slot = ipm_handles_find(&known_types, KEY(type)));) ipm_slot_name(slot, IPM_SLOT_FREE);
}

uint64_t block_at(struct blocks blocks, int index) {
  MPI_Count count = blocks.count;
  if (blocks.counts && blocks.count_bytes == sizeof(int)) count = ((const int *)blocks.counts)[index];
  if (blocks.counts && blocks.count_bytes != sizeof(int)) count = ((const MPI_Count *)blocks.counts)[index];
  return count > 0 ? block(count, blocks.types ? blocks.types[index] : blocks.type) : 0;
}

uint64_t all_blocks(const struct ranks *ranks, struct blocks blocks) {
  uint64_t total = 0;
  if (blocks.types || blocks.count_bytes != sizeof(int)) {
    for (int peer = 0; peer < ranks->peers; peer++) total += block_at(blocks, peer);
    return total;
  }
  for (int peer = 0; peer < ranks->peers; peer++) total += ((const int *)blocks.counts)[peer];
  return block((MPI_Count)total, blocks.type);
}

uint64_t neighbours_blocks(struct ranks *ranks, MPI_Comm comm, struct blocks blocks) {
  int count;
  const int *neighbours = neighbours_of(ranks, comm, &count);
  uint64_t total = 0;
  for (int at = 0; at < count; at++)
    if (neighbours[at] != IPM_NULL_PEER) total += block_at(blocks, at);
  return total;
}

uint64_t own_block(const struct ranks *ranks, const void *buffer, MPI_Count count, MPI_Datatype type,
                   struct blocks in_place) {
  return buffer == MPI_IN_PLACE ? block_at(in_place, ranks->own_rank) : block(count, type);
}
