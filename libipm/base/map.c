#include "base/map.h"

/* The key's entry, or the free one where it belongs. */
static struct ipm_entry *entry_for(struct ipm_entry *entries, int bits, uint64_t key) {
  size_t at = ipm_map_home(key, bits);
  while (ipm_get(&entries[at].key) && ipm_get(&entries[at].key) != key) at = (at + 1) % (1UL << bits);
  return &entries[at];
}

static void fill(struct ipm_entry *entry, uint64_t key, uint64_t value) {
  atomic_store_explicit(&entry->value, value, memory_order_release);
  atomic_store_explicit(&entry->key, key, memory_order_release);
}

/* The small array keeps its entries, for the readers that are still in it. */
static void grow(struct ipm_map *map) {
  for (const struct ipm_entry *entry = map->small; entry < map->small + IPM_LENGTH(map->small); entry++) {
    uint64_t key = ipm_get(&entry->key);
    if (key) fill(entry_for(map->large, IPM_MAP_BITS, key), key, ipm_get(&entry->value));
  }
  map->is_large = true;
}

bool ipm_map_put(struct ipm_map *map, uint64_t key, uint64_t value) {
  if (!ipm_map_get(map, key)) {
    if (map->count == IPM_MAP_ROOM) return false;
    if (map->count++ == IPM_SMALL_MAP_ROOM) grow(map);
  }
  fill(map->is_large ? entry_for(map->large, IPM_MAP_BITS, key) : entry_for(map->small, IPM_SMALL_MAP_BITS, key), key,
       value);
  return true;
}

static void clear(struct ipm_entry *entries, size_t count) {
  for (size_t at = 0; at < count; at++)
    if (ipm_get(&entries[at].key)) ipm_set(&entries[at].key, 0);
}

void ipm_map_clear(struct ipm_map *map) {
  if (map->count) clear(map->small, IPM_LENGTH(map->small));
  if (map->is_large) clear(map->large, IPM_LENGTH(map->large));
  map->is_large = false;
  map->count = 0;
}
