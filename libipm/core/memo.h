/* A thread's memory of its walks up the stack.
 *
 * A walk's result follows from the words that it read. If the same call comes with the same stack pointer and those
 * words are unchanged, it has the same site, and checking that takes a few loads that do not wait for each other. */
#pragma once

#include "core/map.h"

enum { IPM_MEMO_WORDS = 16, IPM_MEMO_HINT_BITS = 8, IPM_MEMO_WALK_BITS = 7 };

struct ipm_walk {
  uint64_t tag;
  uintptr_t frame; /* the caller's frame pointer, or 0 if it made no difference */
  uint32_t site, count;
  struct ipm_word {
    const uintptr_t *at;
    uintptr_t value;
  } words[IPM_MEMO_WORDS];
};

/* Walks that start alike, as all Fortran calls of MPI_Send from one routine do, are told apart by their last word. */
struct ipm_memo {
  struct ipm_hint {
    uint64_t tag;
    const uintptr_t *last_word;
  } hints[1 << IPM_MEMO_HINT_BITS];
  struct ipm_walk walks[1 << IPM_MEMO_WALK_BITS];
  uint32_t misses, salts;
};

/* A new salt forgets all walks, and changes which of them share a place. */
IPM_INLINE uint64_t ipm_memo_tag(uint64_t salt, uintptr_t address, uintptr_t stack) {
  return (address + (stack << 32 | stack >> 32)) ^ salt;
}

IPM_INLINE struct ipm_hint *ipm_memo_hint(struct ipm_memo *memo, uint64_t tag) {
  return &memo->hints[tag * IPM_GOLDEN >> (64 - IPM_MEMO_HINT_BITS)];
}

IPM_INLINE struct ipm_walk *ipm_memo_walk(struct ipm_memo *memo, uint64_t tag, uintptr_t last_word) {
  return &memo->walks[(tag ^ last_word) * IPM_GOLDEN >> (64 - IPM_MEMO_WALK_BITS)];
}

/* A word that another path has left behind may lie anywhere in a frame, also between its variables. */
__attribute__((no_sanitize("address", "thread"))) static inline uintptr_t ipm_stack_word(const uintptr_t *at) {
  return *at;
}

/* The site, or 0. */
IPM_INLINE uint32_t ipm_memo_recall(struct ipm_memo *memo, uint64_t tag, uintptr_t frame) {
  const struct ipm_hint *hint = ipm_memo_hint(memo, tag);
  if (hint->tag != tag) return 0;
  const struct ipm_walk *walk = ipm_memo_walk(memo, tag, ipm_stack_word(hint->last_word));
  if (walk->tag != tag || (walk->frame && walk->frame != frame)) return 0;
  for (uint32_t at = 0; at < walk->count; at++)
    if (ipm_stack_word(walk->words[at].at) != walk->words[at].value) return 0;
  return walk->site;
}

/* `walk` has all but its tag; one of no words, as from an interpreter, needs some word to be found by. */
static inline void ipm_memo_keep(struct ipm_memo *memo, uint64_t tag, const struct ipm_walk *walk) {
  static const uintptr_t no_word = 0;
  if (walk->count > IPM_MEMO_WORDS) return;
  const uintptr_t *last_word = walk->count ? walk->words[walk->count - 1].at : &no_word;
  struct ipm_walk *kept = ipm_memo_walk(memo, tag, *last_word);
  memcpy(kept, walk, offsetof(struct ipm_walk, words) + walk->count * sizeof *walk->words);
  kept->tag = tag;
  *ipm_memo_hint(memo, tag) = (struct ipm_hint){tag, last_word};
}
