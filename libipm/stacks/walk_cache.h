/* A thread's cache of its walks up the stack.
 *
 * A walk's result follows from the words that it read. If the same call comes with the same stack pointer and those
 * words are unchanged, it has the same site, and checking that takes a few loads that do not wait for each other.
 * Only walks whose words stay readable are kept, so the check cannot fault. */
#pragma once

#include "base/compatibility.h"
#include "base/hash.h"
#include "base/number.h"

enum { IPM_WALK_WORDS = 16, IPM_WALK_CACHE_BITS = 9, IPM_WALK_REPLACEMENTS = 3 };

struct ipm_walk {
  uint64_t tag;
  uintptr_t frame; /* the caller's frame pointer, or 0 if it made no difference */
  uint32_t site;
  uint16_t count, replacements;
  struct ipm_word {
    const uintptr_t *at;
    uintptr_t value;
  } words[IPM_WALK_WORDS];
};

static inline void ipm_walk_forbid_caching(struct ipm_walk *walk) { walk->count = IPM_WALK_WORDS + 1; }
static inline bool ipm_walk_may_be_cached(const struct ipm_walk *walk) { return walk->count <= IPM_WALK_WORDS; }

static inline void ipm_walk_note(struct ipm_walk *walk, uintptr_t at, uintptr_t word) {
  if (walk->count < IPM_WALK_WORDS) walk->words[walk->count] = (struct ipm_word){(const uintptr_t *)at, word};
  if (walk->count <= IPM_WALK_WORDS) walk->count++;
}

struct ipm_walk_cache {
  struct ipm_walk walks[1 << IPM_WALK_CACHE_BITS];
  uint32_t misses, seeds;
};

/* A new seed empties the cache, and changes which walks share a slot. */
IPM_INLINE uint64_t ipm_walk_tag(uint64_t seed, uintptr_t address, uintptr_t stack) {
  return ((address + (stack << 32 | stack >> 32)) ^ seed) * IPM_GOLDEN;
}

/* Stops at the first word that differs, so it reads only what a walk would. */
IPM_INLINE bool ipm_walk_differs(const struct ipm_walk *walk, uintptr_t frame, uintptr_t *found) {
  *found = frame;
  if (IPM_UNLIKELY(walk->frame && walk->frame != frame)) return true;
  for (const struct ipm_word *word = walk->words, *end = word + walk->count; word < end; word++)
    if (IPM_RARELY((*found = *word->at) != word->value, 0.01)) return true;
  return false;
}

IPM_INLINE struct ipm_walk *ipm_walk_cache_slot(struct ipm_walk_cache *cache, uint64_t tag) {
  struct ipm_walk *walk = &cache->walks[tag >> (64 - IPM_WALK_CACHE_BITS)];
  __asm__("" : "+r"(walk)); /* or gcc multiplies anew for each member, and runs out of registers */
  return walk;
}

/* Walks that start alike, as all Fortran calls of MPI_Send from one routine do, form a chain: the next one's tag mixes
 * in the word at which it differs from this one. With a sum, two that collide would do so with any seed. */
IPM_INLINE uint64_t ipm_next_walk_tag(uint64_t tag, uintptr_t word) { return (tag ^ word) * IPM_GOLDEN; }

/* The site, or 0. */
IPM_INLINE uint32_t ipm_walk_cache_find(struct ipm_walk_cache *cache, uint64_t tag, uintptr_t frame) {
  for (uintptr_t found;; tag = ipm_next_walk_tag(tag, found)) {
    const struct ipm_walk *walk = ipm_walk_cache_slot(cache, tag);
    if (IPM_UNLIKELY(walk->tag != tag)) return 0;
    if (IPM_LIKELY(!ipm_walk_differs(walk, frame, &found))) return walk->site;
  }
}

/* `walk` is this call's. The first few walks of a chain replace each other, since one from the program's set-up would
 * otherwise stand before the main loop's for good. */
static inline void ipm_walk_cache_add(struct ipm_walk_cache *cache, uint64_t tag, uintptr_t frame,
                                      const struct ipm_walk *walk) {
  if (!ipm_walk_may_be_cached(walk)) return;
  struct ipm_walk *kept;
  for (uintptr_t found; (kept = ipm_walk_cache_slot(cache, tag))->tag == tag; tag = ipm_next_walk_tag(tag, found)) {
    if (!ipm_walk_differs(kept, frame, &found)) return;
    if (kept->replacements < IPM_WALK_REPLACEMENTS) break;
  }
  kept->replacements = kept->tag == tag ? kept->replacements + 1 : 0;
  kept->tag = 0;
  atomic_signal_fence(memory_order_seq_cst); /* a handler may jump away, and leave it half written */
  kept->frame = walk->frame;
  kept->site = walk->site;
  kept->count = walk->count;
  memcpy(kept->words, walk->words, walk->count * sizeof *walk->words);
  atomic_signal_fence(memory_order_seq_cst);
  kept->tag = tag;
}
