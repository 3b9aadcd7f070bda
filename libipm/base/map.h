/* A map between nonzero words, with a fixed limit, for what wrappers read without the lock. Changing it needs the
 * lock. Where readers can take the lock too, base/dictionary.h is the simpler choice. */
#pragma once

#include "base/hash.h"
#include "base/number.h"

enum { IPM_MAP_BITS = 13, IPM_MAP_ROOM = 3 << (IPM_MAP_BITS - 2) };
enum { IPM_SMALL_MAP_BITS = 9, IPM_SMALL_MAP_ROOM = 3 << (IPM_SMALL_MAP_BITS - 2) };

struct ipm_entry {
  _Atomic uint64_t key, value;
};

/* It starts small, since a few keys spread over the large array would each cost a page fault. */
struct ipm_map {
  size_t count;
  atomic_bool is_large;
  struct ipm_entry small[1 << IPM_SMALL_MAP_BITS], large[1 << IPM_MAP_BITS];
};

IPM_INLINE size_t ipm_map_home(uint64_t key, int bits) { return key * IPM_GOLDEN >> (64 - bits); }

/* 0 where the key is absent. */
IPM_INLINE uint64_t ipm_map_get(const struct ipm_map *map, uint64_t key) {
  bool is_large = atomic_load_explicit(&map->is_large, memory_order_acquire);
  const struct ipm_entry *entries = is_large ? map->large : map->small;
  int bits = is_large ? IPM_MAP_BITS : IPM_SMALL_MAP_BITS;
  for (size_t at = ipm_map_home(key, bits);; at = (at + 1) % (1UL << bits)) {
    uint64_t found = atomic_load_explicit(&entries[at].key, memory_order_acquire);
    if (IPM_LIKELY(found == key)) {
      uint64_t value = atomic_load_explicit(&entries[at].value, memory_order_acquire);
      /* The map may have been cleared, and the slot used again, between the two reads. */
      return ipm_get(&entries[at].key) == key ? value : 0;
    }
    if (!found) return 0;
  }
}

/* Adds the key, or replaces its value. False if the map is full. */
bool ipm_map_put(struct ipm_map *map, uint64_t key, uint64_t value);
void ipm_map_clear(struct ipm_map *map);
