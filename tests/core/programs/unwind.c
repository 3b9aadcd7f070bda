/* Walks stacks of awkward frames, some of them the C library's, and compares each site with glibc's backtrace. */
#include <alloca.h>
#include <execinfo.h>
#include <pthread.h>
#include <signal.h>

#include "rank.h"
#include "stacks/sites.h"

#define FRAME __attribute__((noinline, noclone)) static
#define KEEP(pointer) __asm__ volatile("" : : "r"(pointer) : "memory") /* also forbids a tail call */

static int walks;

static const struct ipm_stack *stack_of(uint32_t site) {
  CHECK(site >= IPM_STACK_SITE);
  return own_snapshot()->records[IPM_STACK].items[site - IPM_STACK_SITE];
}

FRAME void compare_walks(void) {
  void *addresses[128];
  struct ipm_caller caller = IPM_CALLER;
  int count = backtrace(addresses, 128), at = 0;
  const struct ipm_stack *stack = stack_of(ipm_trace_origin(&caller, &(struct ipm_walk){0}).site);
  while ((uintptr_t)addresses[at] != caller.address) CHECK(++at < count);
  size_t depth = 0;
  for (; at < count; at++) /* a site leaves out the runtime's frames */
    if (ipm_address_is_in_program((uintptr_t)addresses[at]))
      CHECK(depth < stack->depth && ipm_binary_with_id(0)->base + stack->frames[depth++] == (uintptr_t)addresses[at]);
  CHECK(depth == stack->depth && ipm_stack_holds_no_call(&caller));
  walks++;
}

static void descend(int levels);

FRAME void with_large_frame(int levels) {
  char large[40000];
  descend(levels);
  KEEP(large);
}

FRAME void with_moving_stack(int levels) {
  char *room = alloca(1 + random_below(500));
  descend(levels);
  KEEP(room);
}

FRAME void with_several_exits(int levels) {
  uint64_t kept = random_below(9), also_kept = random_below(9);
  if (kept == 9) return;
  descend(levels);
  if (also_kept == 9) return;
  KEEP(kept + also_kept);
}

static int compare_and_descend(const void *a, const void *b) {
  descend(*(const int *)a);
  KEEP(b);
  return 0;
}

FRAME void through_the_c_library(int levels) {
  int pair[2] = {levels, levels};
  qsort(pair, 2, sizeof *pair, compare_and_descend);
  KEEP(pair);
}

FRAME void descend(int levels) {
  static void (*const ways[])(int) = {with_large_frame, with_moving_stack, with_several_exits, through_the_c_library};
  if (levels)
    ways[random_below(IPM_LENGTH(ways))](levels - 1);
  else
    compare_walks();
  KEEP(ways);
}

static void *walk_many(void *unused) {
  for (int round = 0; round < 200; round++) descend(1 + round % 8);
  return unused;
}

FRAME void in_handler(int number) {
  CHECK(number == SIGUSR1 && !ipm_stack_holds_no_call(&IPM_CALLER));
  walks++;
}

int main(void) {
  pthread_t thread;
  start_rank(1);
  ipm_sites_set_depth(IPM_MAX_STACK_DEPTH);
  walk_many(NULL);
  CHECK(pthread_create(&thread, NULL, walk_many, NULL) == 0 && pthread_join(thread, NULL) == 0);
  signal(SIGUSR1, in_handler);
  raise(SIGUSR1);
  CHECK(walks > 400); /* ASan's qsort compares twice */
}
