/* Busy call paths stop missing the cache of walks, wherever the loader has put them, and are never taken for each
 * other. */
#include "rank.h"

enum { LAYOUTS = 300, PATHS = 6, WORDS = 4, ROUTINES = 20, CHAINED = 40, CHECKED_CALLS = 1000 };

struct path {
  uintptr_t address, stack;
  struct ipm_walk walk;
};

static uintptr_t stack_words[WORDS];

static struct path new_path(void) {
  struct path path = {0x7f0000000000 + random_below(1 << 24), 0x7ffd00000000 + 16 * random_below(1 << 20), {0}};
  path.walk.frame = random_below(2) * path.stack;
  path.walk.count = random_below(WORDS + 1);
  for (uint32_t at = 0; at < path.walk.count; at++)
    path.walk.words[at] = (struct ipm_word){&stack_words[at], random_below(1ULL << 47)};
  return path;
}

/* The same call at the same depth, by another way: it parts at one word or at the frame pointer, and may end sooner. */
static struct path branch_from(struct path path) {
  uint32_t parting = random_below(path.walk.count + 1);
  if (parting < path.walk.count) {
    path.walk.words[parting].value = random_below(1ULL << 47);
    path.walk.count -= random_below(path.walk.count - parting);
  } else if (path.walk.frame) {
    path.walk.frame = 1 + random_below(1ULL << 47);
  } else {
    return new_path();
  }
  return path;
}

static bool is_recalled(struct ipm_thread *thread, const struct path *path) {
  const struct ipm_walk *walk = &path->walk;
  for (uint32_t at = 0; at < WORDS; at++) stack_words[at] = at < walk->count ? walk->words[at].value : random_below(99);
  uintptr_t frame = walk->frame ? walk->frame : random_below(99);
  uint64_t seed = ipm_get(&thread->walk_seed);
  uint32_t recalled =
      seed ? ipm_walk_cache_find(thread->walks, ipm_walk_tag(seed, path->address, path->stack), frame) : 0;
  CHECK(recalled == 0 || recalled == walk->site);
  if (!recalled) ipm_thread_cache_walk(thread, path->address, path->stack, frame, walk);
  return recalled;
}

static void check_that_they_settle(const struct path *paths, uint32_t count, uint32_t settling_calls) {
  for (uint32_t call = 0; call < settling_calls + CHECKED_CALLS; call++)
    CHECK(is_recalled(ipm_thread_self(), &paths[call % count]) || call < settling_calls);
}

/* Long walks that part at any one word are told apart. */
static void check_walks_in_parts(void) {
  enum { LONG = 3 * IPM_WALK_WORDS + 1, CALLS = 50000 };
  struct ipm_walk_cache *cache = ipm_walk_cache_new();
  static uintptr_t words[LONG];
  uint32_t recalled = 0;
  for (uint32_t call = 0; call < CALLS; call++) {
    uint32_t odd = random_below(LONG);
    uint64_t tag = ipm_walk_tag(call / 5000, 1, 1);
    for (uint32_t at = 0; at < LONG; at++) words[at] = at == odd ? 1000 + at : at;
    uint32_t site = ipm_walk_cache_find(cache, tag, 0);
    CHECK(site == 0 || site == odd + 1);
    recalled += site != 0;
    if (site) continue;
    struct ipm_walk_place place = {cache, tag, 0};
    struct ipm_walk walk = {.site = odd + 1};
    for (uint32_t at = 0; at < LONG; at++) ipm_walk_note_in_parts(&place, &walk, (uintptr_t)&words[at], words[at]);
    ipm_walk_keep(place, &walk, 0);
  }
  CHECK(recalled > CALLS / 10 * 9);
}

int main(void) {
  start_rank(1);
  check_walks_in_parts();
  struct path paths[CHAINED];
  uint32_t sites = 0;
  for (uint32_t layout = 0; layout < LAYOUTS; layout++) {
    for (int at = 0; at < PATHS; at++) {
      paths[at] = at && random_below(2) ? branch_from(paths[random_below(at)]) : new_path();
      paths[at].walk.site = ++sites;
    }
    check_that_they_settle(paths, PATHS, 100);
  }

  /* A path that is no longer taken costs its successor no second look-up. */
  struct path path = new_path();
  path.walk = (struct ipm_walk){.count = 1, .words = {{stack_words, 0}}};
  for (int round = 0; round < 2; round++) {
    path.walk.site = path.walk.words[0].value = ++sites;
    check_that_they_settle(&path, 1, 1);
  }
  uint64_t tag = ipm_walk_tag(ipm_get(&ipm_this_thread()->walk_seed), path.address, path.stack);
  CHECK(ipm_walk_cache_slot(ipm_this_thread()->walks, tag)->site == sites);

  /* The calls of one Fortran routine differ only in their return addresses, which lie close together. */
  for (uint32_t routine = 0; routine < ROUTINES; routine++) {
    path = new_path();
    path.walk = (struct ipm_walk){.count = 1, .words = {{stack_words, random_below(1ULL << 47)}}};
    for (int at = 0; at < CHAINED; at++) {
      path.walk.words[0].value += 40 + random_below(400);
      path.walk.site = ++sites;
      paths[at] = path;
    }
    check_that_they_settle(paths, CHAINED, 5000);
  }

  /* As many paths as a rank may have sites all fit, whatever the cache held before. */
  static struct path many[4096];
  for (size_t at = 0; at < IPM_LENGTH(many); at++) {
    many[at] = new_path();
    many[at].walk.site = ++sites;
  }
  check_that_they_settle(many, IPM_LENGTH(many), 3 * IPM_LENGTH(many));
}
