/* A thread's cache of its walks up the stack.
 *
 * A walk's result follows from the words that it read. If the same call comes with the same stack pointer and those
 * words are unchanged, it has the same site, and checking that takes a few loads that do not wait for each other.
 * Only walks whose words stay readable are kept, so the check cannot fault. */
#pragma once

#include "base/compatibility.h"
#include "base/hash.h"
#include "base/number.h"

enum { IPM_WALK_WORDS = 20, IPM_WALK_CACHE_BITS = 9, IPM_WALK_REPLACEMENTS = 3 };

struct ipm_walk {
  uint64_t tag;
  uint64_t digest; /* of the words, if this is a part of a longer walk and not its last; otherwise 0 */
  uintptr_t frame; /* the caller's frame pointer, or 0 if it made no difference */
  uint32_t site;
  uint16_t count, replacements;
  struct ipm_word {
    const uintptr_t *at;
    uintptr_t value;
  } words[IPM_WALK_WORDS + 1];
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

/* The first word that differs from a kept walk's, so it reads only what a walk would. To spare counting, one more word
 * follows them that always differs: the walk's own tag, or a part's digest. */
IPM_INLINE uintptr_t ipm_walk_difference(const struct ipm_walk *walk, uintptr_t frame) {
  if (IPM_UNLIKELY(walk->frame && walk->frame != frame)) return frame;
  for (const struct ipm_word *word = walk->words;; word += 4) {
    uintptr_t found;
    if ((found = *word[0].at) != word[0].value || (found = *word[1].at) != word[1].value ||
        (found = *word[2].at) != word[2].value || (found = *word[3].at) != word[3].value)
      return found;
  }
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
    if (IPM_LIKELY((found = ipm_walk_difference(walk, frame)) == tag)) return walk->site;
  }
}

/* Where this call's walk, or the next part of it, is to be kept. */
struct ipm_walk_place {
  struct ipm_walk_cache *cache;
  uint64_t tag; /* 0 if nowhere */
  uintptr_t frame;
};

/* Returns the tag of the walk or part, or 0 if the call has its site already. The first few walks of a chain replace
 * each other, since one from the program's set-up would otherwise stand before the main loop's for good. */
static inline uint64_t ipm_walk_keep(struct ipm_walk_place place, const struct ipm_walk *walk, uint64_t digest) {
  uint64_t tag = place.tag;
  if (!tag || !ipm_walk_may_be_cached(walk)) return 0;
  struct ipm_walk *kept;
  for (uintptr_t found; (kept = ipm_walk_cache_slot(place.cache, tag))->tag == tag;
       tag = ipm_next_walk_tag(tag, found)) {
    if ((found = ipm_walk_difference(kept, place.frame)) == tag) return 0;
    if (digest && found == digest) return tag;
    if (kept->replacements < IPM_WALK_REPLACEMENTS) break;
  }
  kept->replacements = kept->tag == tag ? kept->replacements + 1 : 0;
  kept->tag = 0;
  atomic_signal_fence(memory_order_seq_cst); /* a handler may jump away, and leave it half written */
  kept->digest = digest;
  kept->frame = walk->frame;
  kept->site = walk->site;
  memcpy(kept->words, walk->words, walk->count * sizeof *walk->words);
  kept->words[walk->count] = (struct ipm_word){digest ? &kept->digest : &kept->tag, UINTPTR_MAX};
  atomic_signal_fence(memory_order_seq_cst);
  return kept->tag = tag;
}

static inline void ipm_walk_cache_add(struct ipm_walk_cache *cache, uint64_t tag, uintptr_t frame,
                                      const struct ipm_walk *walk) {
  ipm_walk_keep((struct ipm_walk_place){cache, tag, frame}, walk, 0);
}

/* Notes a word of a walk of any length. A full part is kept at once. The chain goes on by its digest, so only a call
 * that has all of its words reaches the next part. */
static inline void ipm_walk_note_in_parts(struct ipm_walk_place *place, struct ipm_walk *walk, uintptr_t at,
                                          uintptr_t word) {
  if (walk->count == IPM_WALK_WORDS) {
    uint64_t digest = ipm_hash_word(IPM_GOLDEN, walk->frame);
    for (const struct ipm_word *noted = walk->words; noted < walk->words + IPM_WALK_WORDS; noted++)
      digest = ipm_hash_word(ipm_hash_word(digest, (uintptr_t)noted->at), noted->value) | 1;
    uint64_t tag = ipm_walk_keep(*place, walk, digest);
    place->tag = tag ? ipm_next_walk_tag(tag, digest) : 0;
    walk->frame = walk->count = 0;
  }
  ipm_walk_note(walk, at, word);
}
