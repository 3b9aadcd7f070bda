#include "stacks/frames.h"

#include <dlfcn.h>

#include "base/lock.h"
#include "base/map.h"
#include "stacks/frame_rules.h"

enum { WORD = sizeof(uintptr_t) };

extern void *__libc_stack_end; /* NOLINT(bugprone-reserved-identifier): glibc's name */

static struct ipm_map by_address;

void ipm_frames_forget(void) { ipm_map_clear(&by_address); }

static void remember(uint64_t key, uint64_t value) {
  IPM_LOCKED();
  if (by_address.count == IPM_MAP_ROOM) ipm_map_clear(&by_address);
  ipm_map_put(&by_address, key, value);
}

__attribute__((noinline)) static union ipm_frame learn_frame(uintptr_t address) {
  union ipm_frame frame = {.is_known = true, .owner = IPM_OWNER_RUNTIME}; /* as for code made at run time */
  struct ipm_place place;
  struct ipm_unwind_rule rule = {0};
  if (ipm_binaries_locate(address, &place)) {
    frame.owner = place.binary < IPM_MAX_BINARIES ? place.owner : IPM_OWNER_RUNTIME;
    frame.binary = place.binary;
    if (ipm_unwind_rule_at(place.unwind_index, address, &rule)) {
      frame.from_frame_pointer = rule.from_frame_pointer;
      frame.cfa_words = rule.cfa_offset / WORD;
      frame.return_words_below = rule.return_below / WORD;
      frame.frame_pointer_words_below = rule.frame_pointer_below / WORD;
      bool fits = (int64_t)frame.cfa_words * WORD == rule.cfa_offset &&
                  (int64_t)frame.return_words_below * WORD == rule.return_below &&
                  (int64_t)frame.frame_pointer_words_below * WORD == rule.frame_pointer_below;
      if (!fits) frame.cfa_words = 0;
    }
    frame.is_outermost = rule.is_outermost;
  }
  remember(address, frame.word);
  return frame;
}

union ipm_frame ipm_frame_at(uintptr_t address) {
  union ipm_frame frame = {.word = ipm_map_get(&by_address, address)};
  return IPM_LIKELY(frame.word) ? frame : learn_frame(address);
}

/* glibc puts a thread's descriptor just above its stack. */
struct ipm_walker ipm_walker_from(const struct ipm_caller *caller, struct ipm_walk *walk) {
  uintptr_t descriptor = (uintptr_t)__builtin_thread_pointer();
  walk->frame = walk->count = 0;
  return (struct ipm_walker){*caller, descriptor > caller->stack ? descriptor : (uintptr_t)__libc_stack_end, walk,
                             NULL};
}

static void note_word(struct ipm_walk *walk, const uintptr_t *at) {
  if (walk->count < IPM_WALK_WORDS) walk->words[walk->count] = (struct ipm_word){at, *at};
  if (walk->count <= IPM_WALK_WORDS) walk->count++;
}

/* The bounds keep a wrong rule, as hand-written assembly may have, from reading off the stack. */
bool ipm_walker_step(struct ipm_walker *walker, union ipm_frame frame) {
  struct ipm_caller *at = &walker->at;
  uintptr_t cfa = (frame.from_frame_pointer ? at->frame : at->stack) + (uintptr_t)frame.cfa_words * WORD;
  if (frame.from_frame_pointer && walker->frame_read_at) note_word(walker->walk, walker->frame_read_at);
  if (frame.from_frame_pointer && !walker->frame_read_at) walker->walk->frame = at->frame;
  if (!frame.cfa_words || cfa <= at->stack || cfa > walker->top || cfa % WORD) return false;
  const uintptr_t *saved_address = (const uintptr_t *)cfa - frame.return_words_below;
  at->address = *saved_address & ((1ULL << IPM_FRAME_OFFSET_BITS) - 1);
  at->stack = cfa;
  note_word(walker->walk, saved_address);
  if (frame.frame_pointer_words_below) {
    walker->frame_read_at = (const uintptr_t *)cfa - frame.frame_pointer_words_below;
    at->frame = *walker->frame_read_at;
  }
  return at->address != 0;
}

bool ipm_stack_holds_no_call(const struct ipm_caller *caller) {
  struct ipm_walk unused;
  for (struct ipm_walker walker = ipm_walker_from(caller, &unused);;) {
    union ipm_frame frame = ipm_frame_at(walker.at.address);
    if (ipm_owner_is_wrapped(frame.owner)) return false;
    if (!ipm_walker_step(&walker, frame)) return frame.is_outermost;
  }
}

bool ipm_function_name_contains(uintptr_t address, const char *text) {
  enum { NO = 1, YES };
  uint64_t key = ~(uint64_t)address, answer = ipm_map_get(&by_address, key);
  if (!answer) {
    IPM_KEEP_ERRNO();
    Dl_info symbol;
    answer =
        dladdr((void *)(address - 1), &symbol) && symbol.dli_sname && strcasestr(symbol.dli_sname, text) ? YES : NO;
    remember(key, answer);
  }
  return answer == YES;
}
