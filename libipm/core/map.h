/* A fixed-size map between nonzero words. Reading takes no lock; changing it needs the store's. */
#pragma once

#include "core/base.h"
#include "core/records.h"

enum { IPM_MAP_BITS = 13, IPM_MAP_SLOTS = 1 << IPM_MAP_BITS, IPM_MAP_ROOM = IPM_MAP_SLOTS / 4 * 3 };

#define IPM_GOLDEN 0x9e3779b97f4a7c15ULL

struct ipm_map {
  size_t count;
  struct {
    _Atomic uint64_t key, value;
  } slots[IPM_MAP_SLOTS];
};

IPM_INLINE size_t ipm_map_home(uint64_t key) { return key * IPM_GOLDEN >> (64 - IPM_MAP_BITS); }

/* 0 where the key is absent. */
IPM_INLINE uint64_t ipm_map_get(const struct ipm_map *map, uint64_t key) {
  for (size_t at = ipm_map_home(key);; at = (at + 1) % IPM_MAP_SLOTS) {
    uint64_t found = atomic_load_explicit(&map->slots[at].key, memory_order_acquire);
    if (IPM_LIKELY(found == key)) {
      uint64_t value = atomic_load_explicit(&map->slots[at].value, memory_order_acquire);
      /* The map may have been cleared, and the slot used again, between the two reads. */
      return ipm_get(&map->slots[at].key) == key ? value : 0;
    }
    if (!found) return 0;
  }
}

static inline bool ipm_map_put(struct ipm_map *map, uint64_t key, uint64_t value) {
  if (map->count == IPM_MAP_ROOM) return false;
  size_t at = ipm_map_home(key);
  while (ipm_get(&map->slots[at].key)) at = (at + 1) % IPM_MAP_SLOTS;
  atomic_store_explicit(&map->slots[at].value, value, memory_order_release);
  atomic_store_explicit(&map->slots[at].key, key, memory_order_release);
  map->count++;
  return true;
}

static inline void ipm_map_clear(struct ipm_map *map) {
  for (size_t at = 0; map->count && at < IPM_MAP_SLOTS; at++)
    if (ipm_get(&map->slots[at].key)) ipm_set(&map->slots[at].key, 0);
  map->count = 0;
}

IPM_INLINE uint64_t ipm_hash_word(uint64_t hash, uint64_t word) {
  hash = (hash ^ word) * IPM_GOLDEN;
  return hash ^ hash >> 32;
}

/* Never 0. Among the few thousand texts that a map holds, 64 bits tell one from another. */
static inline uint64_t ipm_hash_bytes(uint64_t seed, const void *bytes, size_t length) {
  uint64_t hash = ipm_hash_word(ipm_hash_word(IPM_GOLDEN, seed), length);
  for (size_t at = 0; at < length; at++) hash = ipm_hash_word(hash, ((const unsigned char *)bytes)[at]);
  return hash | 1;
}
