/* Calls chains of generated functions. At the end of each, libunwind says what the frames are: our walk must find the
 * same, and the cache of walks must give the site that a new walk does. */
#define UNW_LOCAL_ONLY
#include <libunwind.h>
#include <pthread.h>

#include "rank.h"
#include "stacks/sites.h"

enum { CHAINS = 400, LONGEST_CHAIN = 12 };

/* Each takes the next step of the chain, by calling what `next_step` returns. */
typedef int step(int);
extern step *const program_steps[], *const library_steps[];
extern const int program_step_count, library_step_count;

static step *chain[LONGEST_CHAIN + 1];
static int frames_checked, realigned_frames, cache_hits;

step *next_step(int position) { return chain[position]; }

static void check_frames(const struct ipm_caller *caller) {
  unw_context_t context;
  unw_cursor_t cursor;
  unw_word_t address, stack;
  CHECK(unw_getcontext(&context) == 0 && unw_init_local(&cursor, &context) == 0);
  do {
    CHECK(unw_step(&cursor) > 0 && unw_get_reg(&cursor, UNW_REG_IP, &address) == 0);
  } while (address != caller->address);
  struct ipm_walk walk;
  struct ipm_walker walker;
  for (ipm_walker_start(&walker, caller, &walk);; frames_checked++) {
    CHECK(unw_get_reg(&cursor, UNW_REG_IP, &address) == 0 && unw_get_reg(&cursor, UNW_REG_SP, &stack) == 0);
    CHECK(walker.at.address == address && walker.at.stack == stack);
    realigned_frames += ipm_frame_at(address).kind == IPM_REALIGNED;
    bool has_caller = unw_step(&cursor) > 0;
    CHECK(ipm_walker_step(&walker, ipm_frame_at(address)) == has_caller);
    if (!has_caller) return;
  }
}

static void check_cache(const struct ipm_caller *caller) {
  static __thread struct ipm_walk_cache cache;
  struct ipm_walk walk;
  uint64_t tag = ipm_walk_tag(1, caller->address, caller->stack);
  uint32_t site = ipm_trace_origin(caller, &walk).site, cached = ipm_walk_cache_find(&cache, tag, caller->frame);
  CHECK(site && (!cached || cached == site));
  cache_hits += cached != 0;
  ipm_walk_keep((struct ipm_walk_place){&cache, tag, caller->frame}, &walk, 0);
}

static int last_step(int position) {
  check_frames(&IPM_CALLER);
  check_cache(&IPM_CALLER);
  return position;
}

static void *call_chains(void *unused) {
  for (int round = 0; round < CHAINS; round++) {
    int length = 1 + (int)random_below(LONGEST_CHAIN);
    for (int at = 0; at < length; at++)
      chain[at] = random_below(4) ? library_steps[random_below(library_step_count)]
                                  : program_steps[random_below(program_step_count)];
    chain[length] = last_step;
    for (volatile int again = 0; again < 2; again++) chain[0](1);
  }
  return unused;
}

int main(void) {
  pthread_t thread;
  start_rank(1);
  call_chains(NULL);
  CHECK(pthread_create(&thread, NULL, call_chains, NULL) == 0 && pthread_join(thread, NULL) == 0);
  CHECK(frames_checked > 10 * CHAINS && cache_hits > CHAINS);
  printf("%d\n", realigned_frames);
}
