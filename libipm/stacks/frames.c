#include "stacks/frames.h"

#include "base/lock.h"
#include "base/map.h"
#include "elf/symbols.h"

enum { WORD = sizeof(uintptr_t) };

/* A key is an address, with these above it. */
#define OF_NAME (1ULL << 63)
#define WHILE_UNLOADING (1ULL << 62)

/* Learning an address takes a dozen system calls, so there is room for all that the limit on sites lets come. Maps
 * fill in turn, and most programs touch only the first. */
struct knowledge {
  ipm_number last;
  struct ipm_map maps[8];
};

/* Of addresses in the lasting files, and of all others. */
static struct knowledge lasting, passing;

/* What a library's destructors teach is kept apart. Otherwise it would hold for a moment after the library has gone,
 * when another thread may already have loaded one in its place. */
static IPM_THREAD_LOCAL bool is_unloading;

static uint64_t passing_key(uint64_t key) { return is_unloading ? key | WHILE_UNLOADING : key; }

IPM_INLINE uint64_t look_up(const struct knowledge *known, uint64_t key) {
  uint64_t value = 0;
  for (size_t at = 0; !value && at <= ipm_get(&known->last); at++) value = ipm_map_get(&known->maps[at], key);
  return value;
}

IPM_INLINE uint64_t recall(uint64_t key) {
  uint64_t value = look_up(&lasting, key);
  return IPM_LIKELY(value) ? value : look_up(&passing, passing_key(key));
}

static void clear(struct knowledge *known) {
  for (size_t at = 0; at <= known->last; at++) ipm_map_clear(&known->maps[at]);
  known->last = 0;
}

static void remember(const struct ipm_place *place, uint64_t key, uint64_t value) {
  struct knowledge *known = place->file.is_lasting ? &lasting : &passing;
  while (!ipm_map_put(&known->maps[known->last], place->file.is_lasting ? key : passing_key(key), value))
    if (known->last + 1 < IPM_LENGTH(known->maps))
      known->last++;
    else
      clear(known);
}

void ipm_frames_forget(void) {
  IPM_LOCKED();
  clear(&passing);
  ipm_binaries_forget();
}

bool ipm_frames_set_unloading(bool is_now) {
  bool was = is_unloading;
  is_unloading = is_now;
  return was;
}

void ipm_frames_name_all_files(void) {
  IPM_LOCKED();
  ipm_binaries_name_all();
  clear(&lasting);
  ipm_frames_forget();
}

struct ipm_place ipm_place_at(uintptr_t address) {
  IPM_LOCKED();
  return ipm_binaries_locate(address, !is_unloading);
}

union ipm_frame ipm_frame_by_rule(struct ipm_unwind_rule rule) {
  union ipm_frame frame = {.kind = rule.kind,
                           .offset_words = rule.offset / WORD,
                           .return_words_below = rule.return_below / WORD,
                           .frame_pointer_words_below = rule.frame_pointer_below / WORD};
  bool fits = (int64_t)frame.offset_words * WORD == rule.offset &&
              (int64_t)frame.return_words_below * WORD == rule.return_below &&
              (int64_t)frame.frame_pointer_words_below * WORD == rule.frame_pointer_below;
  if (!fits) frame.kind = IPM_NO_RULE;
  return frame;
}

__attribute__((noinline)) static union ipm_frame learn_frame(uintptr_t address) {
  IPM_LOCKED();
  struct ipm_place place = ipm_place_at(address);
  union ipm_frame frame = ipm_frame_by_rule(ipm_unwind_rule_at(place.unwind_index, place.lasting_rules, address));
  frame.owner = place.owner;
  frame.binary = place.binary;
  remember(&place, address, frame.word);
  return frame;
}

bool ipm_frame_is_known(uintptr_t address) { return address >> IPM_FRAME_OFFSET_BITS == 0 && recall(address); }

union ipm_frame ipm_frame_at(uintptr_t address) {
  union ipm_frame frame = {.word = recall(address)};
  return IPM_LIKELY(frame.word) ? frame : learn_frame(address);
}

void ipm_walker_start(struct ipm_walker *walker, const struct ipm_caller *caller, struct ipm_walk *walk) {
  walk->frame = walk->count = 0;
  walker->at = *caller;
  walker->walk = walk;
  walker->frame_saved_at = 0;
  walker->first_page = (caller->stack - 1) / IPM_SMALLEST_PAGE;
  walker->own_stack = (struct ipm_span){0};
  walker->reader.is_direct = false;
  walker->reader.lasting = (struct ipm_span){0};
  walker->reader.block = 0;
}

void ipm_walker_start_anywhere(struct ipm_walker *walker, const struct ipm_caller *registers, struct ipm_walk *walk) {
  ipm_walker_start(walker, registers, walk);
  walker->first_page = UINTPTR_MAX;
  walker->own_stack = ipm_own_stack(registers->stack);
}

/* The page on which the call was made is there whenever the same call comes again, and so is the thread's own stack. */
static bool stays_readable(struct ipm_walker *walker, uintptr_t at) {
  if (at / IPM_SMALLEST_PAGE == walker->first_page) return true;
  if (!walker->own_stack.end) walker->own_stack = ipm_own_stack(walker->first_page * IPM_SMALLEST_PAGE);
  return at >= walker->own_stack.start && at < walker->own_stack.end;
}

/* 0 if it cannot be read. Rules may be wrong, as those of a function that switches stacks are, so `at` may be anything.
 */
__attribute__((no_sanitize("address", "thread"))) static uintptr_t read_word(struct ipm_walker *walker, uintptr_t at) {
  struct ipm_walk *walk = walker->walk;
  uintptr_t word = 0;
  if (at % WORD) return 0;
  if (!stays_readable(walker, at)) {
    ipm_walk_forbid_caching(walk);
    IPM_PEEK(&walker->reader, at, &word);
    return word;
  }
  word = *(const uintptr_t *)at;
  ipm_walk_note(walk, at, word);
  return word;
}

/* It is read only where a rule needs it: most functions keep anything in that register. */
static uintptr_t frame_pointer(struct ipm_walker *walker) {
  if (walker->frame_saved_at) return read_word(walker, walker->frame_saved_at);
  walker->walk->frame = walker->at.frame;
  if (!walker->at.frame) ipm_walk_forbid_caching(walker->walk);
  return walker->at.frame;
}

bool ipm_walker_step(struct ipm_walker *walker, union ipm_frame frame) {
  struct ipm_caller *at = &walker->at;
  if (frame.kind == IPM_NO_RULE || frame.kind == IPM_OUTERMOST) return false;
  uintptr_t base = frame.kind == IPM_FROM_STACK ? at->stack : frame_pointer(walker);
  uintptr_t offset = (uintptr_t)frame.offset_words * WORD;
  uintptr_t cfa = frame.kind == IPM_REALIGNED ? read_word(walker, base - offset) : base + offset;
  if (cfa <= at->stack) return false;
  at->stack = cfa;
  at->address = read_word(walker, cfa - (uintptr_t)frame.return_words_below * WORD);
  at->address &= (1ULL << IPM_FRAME_OFFSET_BITS) - 1;
  if (frame.kind == IPM_REALIGNED) walker->frame_saved_at = base;
  if (frame.frame_pointer_words_below) walker->frame_saved_at = cfa - (uintptr_t)frame.frame_pointer_words_below * WORD;
  return at->address != 0;
}

bool ipm_stack_holds_no_call(const struct ipm_caller *caller) {
  struct ipm_walk unused;
  struct ipm_walker walker;
  for (ipm_walker_start(&walker, caller, &unused);;) {
    union ipm_frame frame = ipm_frame_at(walker.at.address);
    if (ipm_owner_is_wrapped(frame.owner)) return false;
    if (!ipm_walker_step(&walker, frame)) return frame.kind == IPM_OUTERMOST;
  }
}

bool ipm_function_name_contains(uintptr_t address, const char *text) {
  enum { NO = 1, YES };
  uint64_t answer = recall(address | OF_NAME);
  if (!answer) {
    IPM_LOCKED();
    struct ipm_place place = ipm_place_at(address);
    answer = ipm_function_is_named(&place.file, address - 1, text) ? YES : NO;
    remember(&place, address | OF_NAME, answer);
  }
  return answer == YES;
}
