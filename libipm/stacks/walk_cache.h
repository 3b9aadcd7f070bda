/* A thread's cache of its walks up the stack.
 *
 * A walk's result follows from the words that it read. If the same call comes with the same stack pointer and those
 * words are unchanged, it has the same site, and checking that takes a few loads that do not wait for each other.
 * Only walks whose words stay readable are kept, so the check cannot fault. */
#pragma once

#include "base/compatibility.h"
#include "base/hash.h"
#include "base/number.h"

enum { IPM_WALK_WORDS = 20, IPM_WALK_CACHE_BITS = 13, IPM_CACHED_WORDS = 24 << 10 };

struct ipm_word {
  const uintptr_t *at;
  uintptr_t value;
};

struct ipm_walk {
  uintptr_t frame; /* the caller's frame pointer, or 0 if it made no difference */
  uint32_t site, count;
  struct ipm_word words[IPM_WALK_WORDS];
};

static inline void ipm_walk_forbid_caching(struct ipm_walk *walk) { walk->count = IPM_WALK_WORDS + 1; }
static inline bool ipm_walk_may_be_cached(const struct ipm_walk *walk) { return walk->count <= IPM_WALK_WORDS; }

static inline void ipm_walk_note(struct ipm_walk *walk, uintptr_t at, uintptr_t word) {
  if (walk->count < IPM_WALK_WORDS) walk->words[walk->count] = (struct ipm_word){(const uintptr_t *)at, word};
  if (walk->count <= IPM_WALK_WORDS) walk->count++;
}

/* Only what is used becomes resident. It has room for every site that a rank may have, and is emptied when it is full.
 */
struct ipm_walk_cache {
  struct ipm_kept_walk {
    uint64_t tag; /* 0 in a free slot */
    uintptr_t frame;
    size_t words_at; /* in bytes. Unlike a pointer, it stays usable if a signal handler empties the cache */
    uint32_t site, replacements;
  } walks[1 << IPM_WALK_CACHE_BITS];
  struct ipm_word words[IPM_CACHED_WORDS];
  uint32_t walk_count, word_count, seeds;
};

/* NULL without memory. */
struct ipm_walk_cache *ipm_walk_cache_new(void);

/* A new seed hides all that the cache holds. */
IPM_INLINE uint64_t ipm_walk_tag(uint64_t seed, uintptr_t address, uintptr_t stack) {
  return ((address + (stack << 32 | stack >> 32)) ^ seed) * IPM_GOLDEN;
}

/* The first word that differs from a kept walk's, so it reads only what a walk would. To spare counting, one more word
 * follows them that always differs: the walk's own tag, or a part's digest. */
IPM_INLINE uintptr_t ipm_walk_difference(const struct ipm_walk_cache *cache, const struct ipm_kept_walk *walk,
                                         uintptr_t frame) {
  if (IPM_UNLIKELY(walk->frame && walk->frame != frame)) return frame;
  for (const struct ipm_word *word = (const void *)((const char *)cache->words + walk->words_at);; word += 4) {
    uintptr_t found;
    if ((found = *word[0].at) != word[0].value || (found = *word[1].at) != word[1].value ||
        (found = *word[2].at) != word[2].value || (found = *word[3].at) != word[3].value)
      return found;
  }
}

/* The tag's slot, or the free one where it belongs. */
IPM_INLINE struct ipm_kept_walk *ipm_walk_cache_slot(struct ipm_walk_cache *cache, uint64_t tag) {
  for (uint64_t place = tag;; place += 1ULL << (64 - IPM_WALK_CACHE_BITS)) {
    struct ipm_kept_walk *walk = &cache->walks[place >> (64 - IPM_WALK_CACHE_BITS)];
    if (IPM_LIKELY(walk->tag == tag) || !walk->tag) return walk;
  }
}

/* Walks that start alike, as all Fortran calls of MPI_Send from one routine do, form a chain: the next one's tag mixes
 * in the word at which it differs from this one. With a sum, two that collide would do so with any seed. */
IPM_INLINE uint64_t ipm_next_walk_tag(uint64_t tag, uintptr_t word) { return (tag ^ word) * IPM_GOLDEN; }

/* The site, or 0. */
IPM_INLINE uint32_t ipm_walk_cache_find(struct ipm_walk_cache *cache, uint64_t tag, uintptr_t frame) {
  for (uintptr_t found;; tag = ipm_next_walk_tag(tag, found)) {
    const struct ipm_kept_walk *walk = ipm_walk_cache_slot(cache, tag);
    if (IPM_UNLIKELY(walk->tag != tag)) return 0;
    if (IPM_LIKELY((found = ipm_walk_difference(cache, walk, frame)) == tag)) return walk->site;
  }
}

/* Where this call's walk, or the next part of it, is to be kept. */
struct ipm_walk_place {
  struct ipm_walk_cache *cache;
  uint64_t tag; /* 0 if nowhere */
  uintptr_t frame;
};

/* Returns the tag of the walk or part, or 0 if the call has its site already. `digest` is that of a part's words, and 0
 * for a whole walk or its last part. */
uint64_t ipm_walk_keep(struct ipm_walk_place place, const struct ipm_walk *walk, uint64_t digest);

/* Notes a word of a walk of any length. A full part is kept at once. The chain goes on by its digest, so only a call
 * that has all of its words reaches the next part. */
void ipm_walk_note_in_parts(struct ipm_walk_place *place, struct ipm_walk *walk, uintptr_t at, uintptr_t word);
