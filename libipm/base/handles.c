#include "base/handles.h"

#include "base/lock.h"
#include "base/memory.h"

enum { BUCKET_SLOTS = 4, SECOND_LEVEL_BITS = 8, BITS_PER_LEVEL = 2 };

struct ipm_level {
  _Atomic(struct ipm_level *) next;
  _Alignas(BUCKET_SLOTS * sizeof(struct ipm_slot)) struct ipm_slot buckets[][BUCKET_SLOTS];
};

struct ipm_slot *ipm_handles_find_deeper(struct ipm_handles *table, uintptr_t handle) {
  if (handle <= IPM_SLOT_HELD) return NULL;
  int bits = SECOND_LEVEL_BITS;
  for (struct ipm_level *level = table->next; level; level = level->next, bits += BITS_PER_LEVEL) {
    struct ipm_slot *bucket = level->buckets[ipm_handle_home(handle, bits)];
    for (int at = 0; at < BUCKET_SLOTS; at++)
      if (ipm_slot_is(&bucket[at], handle)) return &bucket[at];
  }
  return NULL;
}

static struct ipm_level *add_level(_Atomic(struct ipm_level *) *link, int bits) {
  IPM_LOCKED();
  if (!*link) *link = ipm_pages(sizeof(struct ipm_level) + (BUCKET_SLOTS * sizeof(struct ipm_slot) << bits));
  return *link;
}

struct ipm_slot *ipm_handles_hold_deeper(struct ipm_handles *table, uintptr_t handle) {
  _Atomic(struct ipm_level *) *link = &table->next;
  atomic_store_explicit(&table->has_spilled[ipm_first_home(handle)], true, memory_order_relaxed);
  for (int bits = SECOND_LEVEL_BITS; bits < 32; bits += BITS_PER_LEVEL) {
    struct ipm_level *level = *link ? *link : add_level(link, bits);
    if (!level) break;
    struct ipm_slot *bucket = level->buckets[ipm_handle_home(handle, bits)];
    for (int at = 0; at < BUCKET_SLOTS; at++)
      if (ipm_slot_take(&bucket[at], true)) return &bucket[at];
    link = &level->next;
  }
  return NULL;
}

static void drain(struct ipm_slot *slots, size_t count, void (*visit)(struct ipm_slot *slot)) {
  for (struct ipm_slot *slot = slots; slot < slots + count; slot++) {
    if (slot->handle <= IPM_SLOT_HELD) continue;
    if (visit) visit(slot);
    ipm_slot_name(slot, IPM_SLOT_FREE);
  }
}

void ipm_handles_drain(struct ipm_handles *table, void (*visit)(struct ipm_slot *slot)) {
  drain(table->slots, IPM_LENGTH(table->slots), visit);
  int bits = SECOND_LEVEL_BITS;
  for (struct ipm_level *level = table->next; level; level = level->next, bits += BITS_PER_LEVEL)
    for (size_t at = 0; at < 1UL << bits; at++) drain(level->buckets[at], BUCKET_SLOTS, visit);
}
