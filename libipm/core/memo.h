/* A thread's memory of its walks up the stack.
 *
 * A walk's result follows from the words that it read. If the same call comes with the same stack pointer and those
 * words are unchanged, it has the same site, and checking that takes a few loads that do not wait for each other. */
#pragma once

#include "core/map.h"

enum { IPM_MEMO_WORDS = 16, IPM_MEMO_WALK_BITS = 9, IPM_MEMO_TAKEOVERS = 3 };

struct ipm_walk {
  uint64_t tag;
  uintptr_t frame; /* the caller's frame pointer, or 0 if it made no difference */
  uint32_t site;
  uint16_t count, takeovers;
  struct ipm_word {
    const uintptr_t *at;
    uintptr_t value;
  } words[IPM_MEMO_WORDS];
};

struct ipm_memo {
  struct ipm_walk walks[1 << IPM_MEMO_WALK_BITS];
  uint32_t misses, salts;
};

/* A new salt forgets all walks, and changes which of them share a place. */
IPM_INLINE uint64_t ipm_memo_tag(uint64_t salt, uintptr_t address, uintptr_t stack) {
  return ((address + (stack << 32 | stack >> 32)) ^ salt) * IPM_GOLDEN;
}

/* Stops at the first word that differs, so it reads only what a walk would. */
IPM_INLINE bool ipm_walk_differs(const struct ipm_walk *walk, uintptr_t frame, uintptr_t *found) {
  *found = frame;
  if (IPM_UNLIKELY(walk->frame && walk->frame != frame)) return true;
  for (const struct ipm_word *word = walk->words, *end = word + walk->count; word < end; word++)
    if (__builtin_expect_with_probability((*found = *word->at) != word->value, 1, 0.01)) return true;
  return false;
}

IPM_INLINE struct ipm_walk *ipm_memo_place(struct ipm_memo *memo, uint64_t tag) {
  struct ipm_walk *walk = &memo->walks[tag >> (64 - IPM_MEMO_WALK_BITS)];
  __asm__("" : "+r"(walk)); /* or gcc multiplies anew for each member, and runs out of registers */
  return walk;
}

/* Walks that start alike, as all Fortran calls of MPI_Send from one routine do, mix into their tag the word at which
 * they part from the first. With a sum, no salt would part two that share a place. */
IPM_INLINE uint64_t ipm_sibling_tag(uint64_t tag, uintptr_t word) { return (tag ^ word) * IPM_GOLDEN; }

/* The site, or 0. */
IPM_INLINE uint32_t ipm_memo_recall(struct ipm_memo *memo, uint64_t tag, uintptr_t frame) {
  for (uintptr_t found;; tag = ipm_sibling_tag(tag, found)) {
    const struct ipm_walk *walk = ipm_memo_place(memo, tag);
    if (IPM_UNLIKELY(walk->tag != tag)) return 0;
    if (IPM_LIKELY(!ipm_walk_differs(walk, frame, &found))) return walk->site;
  }
}

/* `walk` is this call's. The first few siblings take each other's place, since one from a program's set-up would
 * otherwise stand before the main loop's for good. */
static inline void ipm_memo_keep(struct ipm_memo *memo, uint64_t tag, uintptr_t frame, const struct ipm_walk *walk) {
  if (walk->count > IPM_MEMO_WORDS) return;
  struct ipm_walk *kept;
  for (uintptr_t found; (kept = ipm_memo_place(memo, tag))->tag == tag; tag = ipm_sibling_tag(tag, found)) {
    if (!ipm_walk_differs(kept, frame, &found)) return;
    if (kept->takeovers < IPM_MEMO_TAKEOVERS) break;
  }
  kept->takeovers = kept->tag == tag ? kept->takeovers + 1 : 0;
  kept->tag = 0;
  atomic_signal_fence(memory_order_seq_cst); /* a handler may jump away, and leave it half written */
  kept->frame = walk->frame;
  kept->site = walk->site;
  kept->count = walk->count;
  memcpy(kept->words, walk->words, walk->count * sizeof *walk->words);
  atomic_signal_fence(memory_order_seq_cst);
  kept->tag = tag;
}
