/* A table from MPI's handles to a word each. All threads share it, and only growing takes the lock.
 *
 * A handle has one slot in the first level. If that is taken, it has a bucket in each further level, and when
 * those are full a larger level is added. So entries never move, and the table follows the most handles that
 * were alive at one time. */
#pragma once

#include "base/hash.h"
#include "base/number.h"

/* No MPI has these as the handle of a live object. */
enum { IPM_SLOT_FREE = 0, IPM_SLOT_HELD = 1 };
enum { IPM_FIRST_LEVEL_BITS = 9 };

struct ipm_slot {
  ipm_number handle;
  union { /* stays when the slot is freed */
    void *object;
    uint64_t number;
  };
};

struct ipm_handles {
  struct ipm_slot slots[1 << IPM_FIRST_LEVEL_BITS];
  atomic_bool has_spilled[1 << IPM_FIRST_LEVEL_BITS]; /* whether a handle ever found that slot taken */
  _Atomic(struct ipm_level *) next;
};

IPM_EXPORT IPM_SLOW_PATH struct ipm_slot *ipm_handles_find_deeper(struct ipm_handles *table, uintptr_t handle);
IPM_EXPORT IPM_SLOW_PATH struct ipm_slot *ipm_handles_hold_deeper(struct ipm_handles *table, uintptr_t handle);

/* Frees every slot, passing on those in use. No other thread may be using the table. */
IPM_EXPORT void ipm_handles_drain(struct ipm_handles *table, void (*visit)(struct ipm_slot *slot));

IPM_INLINE size_t ipm_handle_home(uintptr_t handle, int bits) { return handle * IPM_GOLDEN >> (64 - bits); }

/* A product of 32 bits needs no register for its constant. */
IPM_INLINE size_t ipm_first_home(uintptr_t handle) {
  return (uint32_t)handle * (uint32_t)(IPM_GOLDEN >> 32) >> (32 - IPM_FIRST_LEVEL_BITS);
}

IPM_INLINE bool ipm_slot_is(const struct ipm_slot *slot, uintptr_t handle) {
  bool is_same = ipm_equals(&slot->handle, handle);
  atomic_signal_fence(memory_order_acquire);
  return is_same;
}

IPM_INLINE bool ipm_slot_take(struct ipm_slot *slot, bool contended) {
  uintptr_t handle = IPM_SLOT_FREE;
  if (!ipm_slot_is(slot, handle)) return false;
  return !contended || atomic_compare_exchange_strong(&slot->handle, &handle, IPM_SLOT_HELD);
}

/* Where the handle is in the first level, as nearly all are. */
IPM_INLINE struct ipm_slot *ipm_handles_find_first(struct ipm_handles *table, uintptr_t handle) {
  struct ipm_slot *slot = &table->slots[ipm_first_home(handle)];
  return IPM_LIKELY(ipm_slot_is(slot, handle)) && IPM_LIKELY(handle > IPM_SLOT_HELD) ? slot : NULL;
}

IPM_INLINE struct ipm_slot *ipm_handles_find(struct ipm_handles *table, uintptr_t handle) {
  struct ipm_slot *slot = ipm_handles_find_first(table, handle);
  const atomic_bool *has_spilled = &table->has_spilled[ipm_first_home(handle)];
  if (slot || IPM_LIKELY(!atomic_load_explicit(has_spilled, memory_order_relaxed))) return slot;
  return ipm_handles_find_deeper(table, handle);
}

/* A slot for that handle, to be named before the next is asked for; NULL without memory. */
IPM_INLINE struct ipm_slot *ipm_handles_hold(struct ipm_handles *table, uintptr_t handle, bool contended) {
  struct ipm_slot *slot = &table->slots[ipm_first_home(handle)];
  return IPM_LIKELY(ipm_slot_take(slot, contended)) ? slot : ipm_handles_hold_deeper(table, handle);
}

/* Gives the slot its handle, or IPM_SLOT_HELD to hide it, or IPM_SLOT_FREE. */
IPM_INLINE void ipm_slot_name(struct ipm_slot *slot, uintptr_t handle) {
  atomic_store_explicit(&slot->handle, handle, memory_order_release);
}
