#include "core/handles.h"

#include "core/store.h"

enum { BITS_A_LEVEL = 2, SECOND_LEVEL_BITS = IPM_FIRST_LEVEL_BITS + BITS_A_LEVEL };

struct ipm_slot *ipm_handles_find_deeper(struct ipm_handles *table, uintptr_t handle) {
  int bits = SECOND_LEVEL_BITS;
  for (struct ipm_level *level = table->next; level; level = level->next, bits += BITS_A_LEVEL) {
    struct ipm_slot *slot = ipm_bucket_find(ipm_bucket(level->slots, bits, handle), handle);
    if (slot) return slot;
  }
  return NULL;
}

static struct ipm_level *add_level(_Atomic(struct ipm_level *) *link, int bits) {
  IPM_LOCKED();
  if (!*link) *link = ipm_pages(sizeof(struct ipm_level) + (IPM_BUCKET_SLOTS * sizeof(struct ipm_slot) << bits));
  return *link;
}

struct ipm_slot *ipm_handles_hold_deeper(struct ipm_handles *table, uintptr_t handle) {
  _Atomic(struct ipm_level *) *link = &table->next;
  for (int bits = SECOND_LEVEL_BITS; bits < 32; bits += BITS_A_LEVEL) {
    struct ipm_level *level = *link ? *link : add_level(link, bits);
    if (!level) break;
    struct ipm_slot *slot = ipm_bucket_hold(ipm_bucket(level->slots, bits, handle), true);
    if (slot) return slot;
    link = &level->next;
  }
  return NULL;
}

static void drain_level(struct ipm_slot *slots, int bits, void (*visit)(struct ipm_slot *slot)) {
  for (struct ipm_slot *slot = slots; slot < slots + ((size_t)IPM_BUCKET_SLOTS << bits); slot++) {
    if (slot->handle <= IPM_SLOT_HELD) continue;
    if (visit) visit(slot);
    ipm_slot_name(slot, IPM_SLOT_FREE);
  }
}

void ipm_handles_drain(struct ipm_handles *table, void (*visit)(struct ipm_slot *slot)) {
  drain_level(table->slots, IPM_FIRST_LEVEL_BITS, visit);
  int bits = SECOND_LEVEL_BITS;
  for (struct ipm_level *level = table->next; level; level = level->next, bits += BITS_A_LEVEL)
    drain_level(level->slots, bits, visit);
}
