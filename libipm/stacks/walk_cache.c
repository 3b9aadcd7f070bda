#include "stacks/walk_cache.h"

#include "base/memory.h"

enum { MOST_WALKS = 3 << (IPM_WALK_CACHE_BITS - 2), MOST_REPLACEMENTS = 3, END_WORDS = 2 };

/* A slot that is emptied under its reader leads to the first word, which always differs. */
struct ipm_walk_cache *ipm_walk_cache_new(void) {
  struct ipm_walk_cache *cache = ipm_pages(sizeof *cache);
  if (cache) cache->words[cache->word_count++] = (struct ipm_word){&cache->walks[0].frame, UINTPTR_MAX};
  return cache;
}

/* Pages that hold no walk are only read, and so stay out of memory. */
static void empty(struct ipm_walk_cache *cache) {
  for (size_t at = 0; at < IPM_LENGTH(cache->walks); at++)
    if (cache->walks[at].tag) cache->walks[at].tag = cache->walks[at].words_at = 0;
  atomic_signal_fence(memory_order_seq_cst);
  cache->walk_count = 0;
  cache->word_count = 1;
}

/* A handler may jump away between any two steps, so the tag comes last. */
static void fill(struct ipm_walk_cache *cache, struct ipm_kept_walk *kept, uint64_t tag, const struct ipm_walk *walk,
                 uint64_t digest) {
  struct ipm_word *words = &cache->words[cache->word_count], *end = words + walk->count;
  cache->word_count += walk->count + (digest ? END_WORDS : 1);
  cache->walk_count += !kept->tag;
  kept->replacements = kept->tag ? kept->replacements + 1 : 0;
  kept->tag = 0;
  atomic_signal_fence(memory_order_seq_cst);
  memcpy(words, walk->words, walk->count * sizeof *words);
  end[0] = (struct ipm_word){digest ? &end[1].value : &kept->tag, UINTPTR_MAX};
  if (digest) end[1] = (struct ipm_word){&kept->tag, digest};
  kept->words_at = (char *)words - (char *)cache->words;
  kept->frame = walk->frame;
  kept->site = walk->site;
  atomic_signal_fence(memory_order_seq_cst);
  kept->tag = tag;
}

/* The first few walks of a chain replace each other, since one from the program's set-up would otherwise stand before
 * the main loop's for good. */
uint64_t ipm_walk_keep(struct ipm_walk_place place, const struct ipm_walk *walk, uint64_t digest) {
  struct ipm_walk_cache *cache = place.cache;
  uint64_t tag = place.tag;
  if (!tag || !ipm_walk_may_be_cached(walk)) return 0;
  if (cache->walk_count >= MOST_WALKS || cache->word_count + walk->count + END_WORDS > IPM_CACHED_WORDS) {
    empty(cache);
    return 0;
  }
  struct ipm_kept_walk *kept;
  for (uintptr_t found; (kept = ipm_walk_cache_slot(cache, tag))->tag; tag = ipm_next_walk_tag(tag, found)) {
    if ((found = ipm_walk_difference(cache, kept, place.frame)) == tag) return 0;
    if (digest && found == digest) return tag;
    if (kept->replacements < MOST_REPLACEMENTS) break;
  }
  fill(cache, kept, tag, walk, digest);
  return tag;
}

void ipm_walk_note_in_parts(struct ipm_walk_place *place, struct ipm_walk *walk, uintptr_t at, uintptr_t word) {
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
