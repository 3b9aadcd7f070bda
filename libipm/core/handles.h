/* A table from MPI's handles to a word each. All threads share it, and only growing takes the lock.
 *
 * A handle lives in one bucket of one level. When its bucket is full in every level, a larger level is added,
 * so entries never move and the table follows the most handles that were alive at one time. */
#pragma once

#include "core/map.h"

/* No MPI has these as the handle of a live object. */
enum { IPM_SLOT_FREE = 0, IPM_SLOT_HELD = 1 };
enum { IPM_BUCKET_SLOTS = 4, IPM_FIRST_LEVEL_BITS = 7 };

struct ipm_slot {
  _Atomic uintptr_t handle;
  union { /* stays when the slot is freed */
    void *object;
    uint64_t number;
  };
};

struct ipm_level {
  _Atomic(struct ipm_level *) next;
  _Alignas(IPM_CELL_BYTES) struct ipm_slot slots[];
};

struct ipm_handles {
  _Atomic(struct ipm_level *) next;
  _Alignas(IPM_CELL_BYTES) struct ipm_slot slots[IPM_BUCKET_SLOTS << IPM_FIRST_LEVEL_BITS];
};

IPM_SHARED struct ipm_slot *ipm_handles_find_deeper(struct ipm_handles *table, uintptr_t handle);
IPM_SHARED struct ipm_slot *ipm_handles_hold_deeper(struct ipm_handles *table, uintptr_t handle);

/* Frees every slot, passing on those in use. No other thread may be using the table. */
IPM_SHARED void ipm_handles_drain(struct ipm_handles *table, void (*visit)(struct ipm_slot *slot));

IPM_INLINE struct ipm_slot *ipm_bucket(struct ipm_slot *slots, int bits, uintptr_t handle) {
  return slots + (handle * IPM_GOLDEN >> (64 - bits)) * IPM_BUCKET_SLOTS;
}

IPM_INLINE struct ipm_slot *ipm_bucket_find(struct ipm_slot *bucket, uintptr_t handle) {
#pragma GCC unroll 4
  for (int at = 0; at < IPM_BUCKET_SLOTS; at++)
    if (atomic_load_explicit(&bucket[at].handle, memory_order_acquire) == handle) return &bucket[at];
  return NULL;
}

IPM_INLINE struct ipm_slot *ipm_bucket_hold(struct ipm_slot *bucket, bool contended) {
  for (int at = 0; at < IPM_BUCKET_SLOTS; at++) {
    uintptr_t handle = atomic_load_explicit(&bucket[at].handle, memory_order_relaxed);
    if (handle != IPM_SLOT_FREE) continue;
    if (!contended) atomic_store_explicit(&bucket[at].handle, IPM_SLOT_HELD, memory_order_relaxed);
    if (!contended || atomic_compare_exchange_strong(&bucket[at].handle, &handle, IPM_SLOT_HELD)) return &bucket[at];
  }
  return NULL;
}

IPM_INLINE struct ipm_slot *ipm_handles_find(struct ipm_handles *table, uintptr_t handle) {
  if (IPM_UNLIKELY(handle <= IPM_SLOT_HELD)) return NULL;
  struct ipm_slot *slot = ipm_bucket_find(ipm_bucket(table->slots, IPM_FIRST_LEVEL_BITS, handle), handle);
  if (slot || IPM_LIKELY(!atomic_load_explicit(&table->next, memory_order_relaxed))) return slot;
  return ipm_handles_find_deeper(table, handle);
}

/* A slot for that handle, which no one finds until it is named; NULL without memory. */
IPM_INLINE struct ipm_slot *ipm_handles_hold(struct ipm_handles *table, uintptr_t handle, bool contended) {
  struct ipm_slot *slot = ipm_bucket_hold(ipm_bucket(table->slots, IPM_FIRST_LEVEL_BITS, handle), contended);
  return IPM_LIKELY(slot) ? slot : ipm_handles_hold_deeper(table, handle);
}

/* Gives the slot its handle, or IPM_SLOT_HELD to hide it, or IPM_SLOT_FREE. */
IPM_INLINE void ipm_slot_name(struct ipm_slot *slot, uintptr_t handle) {
  atomic_store_explicit(&slot->handle, handle, memory_order_release);
}
