/* A map keeps every key as it grows, also for a thread that reads meanwhile, and none once it is cleared. */
#include "base/map.h"

#include <pthread.h>

#include "check.h"

static struct ipm_map map;
static _Atomic uint64_t keys_put;

static uint64_t key_at(uint64_t index) { return ipm_hash_word(IPM_GOLDEN, index); }

static void *read_while_it_fills(void *unused) {
  for (uint64_t count; (count = keys_put) < IPM_MAP_ROOM;) {
    uint64_t index = 1 + random_below(count + 1), value = ipm_map_get(&map, key_at(index));
    CHECK(value == index || (index > count && value == 0));
  }
  return unused;
}

static void fill(uint64_t count, uint64_t shift) {
  for (uint64_t index = 1; index <= count; keys_put = index++) CHECK(ipm_map_put(&map, key_at(index), index + shift));
  for (uint64_t index = 1; index <= IPM_MAP_ROOM; index++)
    CHECK(ipm_map_get(&map, key_at(index)) == (index <= count ? index + shift : 0));
}

int main(void) {
  pthread_t reader;
  CHECK(pthread_create(&reader, NULL, read_while_it_fills, NULL) == 0);
  fill(IPM_MAP_ROOM, 0);
  CHECK(pthread_join(reader, NULL) == 0);
  CHECK(!ipm_map_put(&map, key_at(0), 1));

  const uint64_t counts[] = {IPM_SMALL_MAP_ROOM + 1, IPM_SMALL_MAP_ROOM, 0, IPM_MAP_ROOM, 1};
  for (size_t at = 0; at < IPM_LENGTH(counts); at++) {
    ipm_map_clear(&map);
    fill(counts[at], 1 + at);
  }
}
