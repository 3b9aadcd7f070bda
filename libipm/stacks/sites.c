#include "stacks/sites.h"

#include <dlfcn.h>
#include <pthread.h>

#include "base/map.h"
#include "runtime/threads.h"
#include "stacks/frame_rules.h"

enum { MAX_STACKS = 4096, LONGEST_WALK = 96, WORD = sizeof(uintptr_t) };

/* All that is known of one return address, in a word. */
union frame {
  uint64_t word;
  struct {
    uint64_t cfa_words : 21; /* 0 where the walk cannot go on */
    uint64_t return_words_below : 13, frame_pointer_words_below : 13;
    uint64_t from_frame_pointer : 1, owner : 3, binary : 11, is_outermost : 1, is_known : 1;
  };
};

extern void *__libc_stack_end; /* NOLINT(bugprone-reserved-identifier): glibc's name */

static struct ipm_map frames, stacks;
static uintptr_t program_base, program_bytes;
static int least_depth = 1;

bool ipm_sites_start(void) {
  if (!ipm_binaries_start(&program_base, &program_bytes)) return false;
  if (program_bytes > IPM_STACK_SITE) program_bytes = IPM_STACK_SITE;

  return true;
}

void ipm_sites_set_depth(int depth) { least_depth = depth; }
uintptr_t ipm_sites_program_base(void) { return program_base; }
uintptr_t ipm_sites_direct_bytes(void) { return least_depth > 1 ? 0 : program_bytes; }
bool ipm_address_is_in_program(uintptr_t address) { return address - program_base < program_bytes; }

void ipm_sites_forget_addresses(void) {
  IPM_LOCKED();
  ipm_map_clear(&frames);
  ipm_threads_forget_walks();
}

static void remember(uint64_t key, uint64_t value) {
  IPM_LOCKED();
  if (frames.count == IPM_MAP_ROOM) ipm_map_clear(&frames);
  if (!ipm_map_get(&frames, key)) ipm_map_put(&frames, key, value);
}

__attribute__((noinline)) static union frame learn_frame(uintptr_t address) {
  union frame frame = {.is_known = true, .owner = IPM_OWNER_RUNTIME}; /* as for code made at run time */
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

IPM_INLINE union frame frame_at(uintptr_t address) {
  union frame frame = {.word = ipm_map_get(&frames, address)};
  return IPM_LIKELY(frame.word) ? frame : learn_frame(address);
}

/* glibc puts a thread's descriptor just above its stack. */
IPM_INLINE uintptr_t top_of_stack(uintptr_t stack) {
  uintptr_t descriptor = (uintptr_t)__builtin_thread_pointer();
  return descriptor > stack ? descriptor : (uintptr_t)__libc_stack_end;
}

/* Notes what a walk depends on. */
struct trail {
  struct ipm_walk *walk;
  const uintptr_t *frame_read_at; /* NULL while the frame pointer is still the caller's */
};

static void note_word(struct ipm_walk *walk, const uintptr_t *at) {
  if (walk->count < IPM_WALK_WORDS) walk->words[walk->count] = (struct ipm_word){at, *at};
  walk->count++;
}

/* The bounds keep a wrong rule, as hand-written assembly may have, from reading off the stack. */
IPM_INLINE bool step_out(struct ipm_caller *at, union frame frame, uintptr_t top, struct trail *trail) {
  uintptr_t cfa = (frame.from_frame_pointer ? at->frame : at->stack) + (uintptr_t)frame.cfa_words * WORD;
  if (trail && frame.from_frame_pointer && trail->frame_read_at) note_word(trail->walk, trail->frame_read_at);
  if (trail && frame.from_frame_pointer && !trail->frame_read_at) trail->walk->frame = at->frame;
  if (!frame.cfa_words || cfa <= at->stack || cfa > top || cfa % WORD) return false;
  const uintptr_t *saved_address = (const uintptr_t *)cfa - frame.return_words_below;
  const uintptr_t *saved_frame = (const uintptr_t *)cfa - frame.frame_pointer_words_below;
  at->address = *saved_address & ((1ULL << IPM_FRAME_OFFSET_BITS) - 1);
  if (frame.frame_pointer_words_below) at->frame = *saved_frame;
  at->stack = cfa;
  if (trail) note_word(trail->walk, saved_address);
  if (trail && frame.frame_pointer_words_below) trail->frame_read_at = saved_frame;
  return at->address != 0;
}

struct path {
  uint64_t hash;
  int depth;
  uint8_t first_owner;
  bool reaches_program;
  uintptr_t last_address;
};

/* A path too long to keep whole keeps its inner frames and its last. */
IPM_INLINE void extend(struct path *path, uintptr_t address, uint32_t binary, uint64_t *kept) {
  if (path->depth == IPM_MAX_FRAMES - 1 && binary) return;
  path->hash = (path->hash + address + ((uint64_t)binary << IPM_FRAME_OFFSET_BITS)) * IPM_GOLDEN;
  path->hash ^= path->hash >> 29;
  path->last_address = address;
  if (kept)
    kept[path->depth] = (uint64_t)binary << IPM_FRAME_OFFSET_BITS | (address - ipm_binary_with_id(binary)->base);
  path->depth++;
}

IPM_INLINE struct path walk(struct ipm_caller at, uint64_t *kept, struct trail *trail) {
  struct path path = {0};
  uintptr_t top = top_of_stack(at.stack);
  for (int step = 0; step < LONGEST_WALK && path.depth < IPM_MAX_FRAMES; step++) {
    bool is_last = ipm_address_is_in_program(at.address) && path.depth + 1 >= least_depth;
    union frame frame = is_last ? (union frame){.owner = IPM_OWNER_PROGRAM} : frame_at(at.address);
    if (step == 0) path.first_owner = frame.owner;
    if (frame.owner >= IPM_OWNER_LIBMPI) break;
    if (frame.owner <= IPM_OWNER_INTERPRETER) extend(&path, at.address, frame.binary, kept);
    path.reaches_program |= frame.owner == IPM_OWNER_PROGRAM || frame.owner == IPM_OWNER_INTERPRETER;
    if (is_last || (path.reaches_program && path.depth >= least_depth) || !step_out(&at, frame, top, trail)) break;
  }
  return path;
}

__attribute__((noinline)) static uint32_t learn_stack(const struct ipm_caller *caller, uint64_t key) {
  static ipm_number stack_count;
  if (ipm_get(&stack_count) == MAX_STACKS) return ipm_note_loss(IPM_LOST_STACKS), 0;
  uint64_t kept[IPM_MAX_FRAMES];
  size_t depth = walk(*caller, kept, NULL).depth;
  IPM_LOCKED();
  uint32_t site = ipm_map_get(&stacks, key), id = ipm_get(&stack_count);
  if (site) return site;
  struct ipm_stack *stack = id < MAX_STACKS ? ipm_store_append(sizeof *stack + depth * sizeof *kept, id) : NULL;
  if (!stack) return ipm_note_loss(IPM_LOST_STACKS), 0;
  stack->depth = depth;
  memcpy(stack->frames, kept, depth * sizeof *kept);
  ipm_store_publish(&stack->head, IPM_STACK);
  ipm_add(&stack_count, 1);
  ipm_map_put(&stacks, key, IPM_STACK_SITE + id);
  return IPM_STACK_SITE + id;
}

struct ipm_origin ipm_trace_origin(const struct ipm_caller *caller) {
  struct ipm_walk unused;
  return ipm_trace_walk(caller, &unused);
}

struct ipm_origin ipm_trace_walk(const struct ipm_caller *caller, struct ipm_walk *noted) {
  noted->frame = noted->count = 0;
  struct path path = walk(*caller, NULL, &(struct trail){.walk = noted});
  struct ipm_origin origin = {.owner = path.first_owner, .reaches_program = path.reaches_program};
  if (path.depth == 1 && ipm_address_is_in_program(path.last_address)) {
    origin.site = path.last_address - program_base;
  } else if (path.depth) {
    origin.site = ipm_map_get(&stacks, path.hash | 1);
    if (IPM_UNLIKELY(!origin.site)) origin.site = learn_stack(caller, path.hash | 1);
  }
  noted->site = origin.site;
  return origin;
}

bool ipm_stack_holds_no_call(const struct ipm_caller *caller) {
  struct ipm_caller at = *caller;
  for (uintptr_t top = top_of_stack(at.stack);;) {
    union frame frame = frame_at(at.address);
    if (frame.owner >= IPM_OWNER_LIBMPI) return false;
    if (!step_out(&at, frame, top, NULL)) return frame.is_outermost;
  }
}

bool ipm_address_is_in_binding_of(uintptr_t address, const char *call_name) {
  enum { NO = 1, YES };
  uint64_t key = ~(uint64_t)address, answer = ipm_map_get(&frames, key);
  if (!answer) {
    IPM_KEEP_ERRNO();
    Dl_info symbol;
    bool is_named = dladdr((void *)(address - 1), &symbol) && symbol.dli_sname &&
                    strcasestr(symbol.dli_sname, call_name + strlen("MPI_"));
    remember(key, answer = is_named ? YES : NO);
  }
  return answer == YES;
}
