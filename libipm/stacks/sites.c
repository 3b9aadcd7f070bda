#include "stacks/sites.h"

#include "base/map.h"
#include "base/settings.h"
#include "stacks/layers.h"
#include "store/store.h"

enum { MAX_STACKS = 4096, LONGEST_WALK = 96 };

static struct ipm_map by_path, by_script;
static const struct ipm_stack *stacks[MAX_STACKS];
static uintptr_t program_base, program_bytes;
static int least_depth = 1, layer_depth;

bool ipm_sites_start(ipm_classifier *classify) {
  if (!ipm_binaries_start(classify, &program_base, &program_bytes)) return false;
  if (program_bytes > IPM_STACK_SITE) program_bytes = IPM_STACK_SITE;
  layer_depth = ipm_depth_through_layer();
  return true;
}

void ipm_sites_set_depth(int depth) { least_depth = depth > layer_depth ? depth : layer_depth; }
uintptr_t ipm_sites_program_base(void) { return program_base; }
uintptr_t ipm_sites_direct_bytes(void) {
  return least_depth > 1 || ipm_owner_runs_scripts(IPM_OWNER_PROGRAM) ? 0 : program_bytes;
}
bool ipm_address_is_in_program(uintptr_t address) { return address - program_base < program_bytes; }

/* The frames of a site, as its record holds them. */
struct path {
  uint64_t hash;
  int depth;
  bool lacks_library; /* one that found no room for its record */
  uint64_t frames[IPM_MAX_STACK_DEPTH];
};

static void append(struct path *path, uint64_t frame) {
  path->hash = ipm_hash_word(path->hash, frame) | 1;
  path->frames[path->depth++] = frame;
}

/* A path too long to keep whole keeps its inner frames and its last. */
static void extend(struct path *path, uintptr_t address, uint32_t binary) {
  path->lacks_library |= binary == IPM_MAX_BINARIES;
  if (binary == IPM_MAX_BINARIES || (path->depth == IPM_MAX_STACK_DEPTH - 1 && binary)) return;
  append(path, (uint64_t)binary << IPM_FRAME_OFFSET_BITS | (address - ipm_binary_with_id(binary)->base));
}

static uint32_t add_stack(const struct path *path) {
  size_t bytes = path->depth * sizeof *path->frames;
  uint32_t id = by_path.count;
  struct ipm_stack *stack = id < MAX_STACKS ? ipm_store_append(sizeof *stack + bytes, id) : NULL;
  if (!stack) return 0;
  stack->depth = path->depth;
  memcpy(stack->frames, path->frames, bytes);
  ipm_store_publish(&stack->head, IPM_STACK);
  stacks[id] = stack;
  ipm_map_put(&by_path, path->hash, IPM_STACK_SITE + id);
  return IPM_STACK_SITE + id;
}

__attribute__((noinline)) static uint32_t learn_stack(const struct path *path) {
  static atomic_bool is_full; /* spares the lock on every later call */
  uint32_t site = 0;
  if (!is_full) {
    IPM_LOCKED();
    site = ipm_map_get(&by_path, path->hash);
    if (!site) site = add_stack(path);
    is_full = by_path.count == MAX_STACKS;
  }
  if (!site) ipm_note_loss(IPM_LOST_STACKS);
  return site;
}

static uint32_t site_of(const struct path *path) {
  if (path->depth == 0) return 0;
  if (path->depth == 1 && path->frames[0] < program_bytes) return path->frames[0];
  uint32_t site = ipm_map_get(&by_path, path->hash);
  return IPM_LIKELY(site) ? site : learn_stack(path);
}

struct ipm_origin ipm_trace_origin(const struct ipm_caller *caller, struct ipm_walk *walk) {
  struct ipm_origin origin = {0};
  struct ipm_walker walker;
  ipm_walker_start(&walker, caller, walk);
  struct path path;
  path.hash = IPM_GOLDEN;
  path.depth = 0;
  path.lacks_library = false;
  for (int step = 0; step < LONGEST_WALK && path.depth < IPM_MAX_STACK_DEPTH; step++) {
    uintptr_t address = walker.at.address;
    bool is_last = ipm_address_is_in_program(address) && path.depth + 1 >= least_depth;
    union ipm_frame frame = is_last ? (union ipm_frame){.owner = IPM_OWNER_PROGRAM} : ipm_frame_at(address);
    if (step == 0) origin.owner = frame.owner;
    if (ipm_owner_is_wrapped(frame.owner)) break;
    if (ipm_owner_is_shown(frame.owner)) extend(&path, address, frame.binary);
    origin.reaches_program |= frame.owner == IPM_OWNER_PROGRAM || frame.owner == IPM_OWNER_INTERPRETER;
    origin.is_from_script = ipm_owner_runs_scripts(frame.owner);
    if (origin.is_from_script) break;
    if ((origin.reaches_program && path.depth >= least_depth) || !ipm_walker_step(&walker, frame)) break;
  }
  if (path.lacks_library) {
    ipm_note_loss(IPM_LOST_LIBRARIES);
    ipm_walk_forbid_caching(walk); /* so that each such call is counted */
  }
  origin.site = walk->site = site_of(&path);
  return origin;
}

/* Native frames give way to the script's where both do not fit. */
__attribute__((noinline)) static uint32_t learn_script_site(uint64_t key, uint32_t native_site, const uint64_t *frames,
                                                            size_t count) {
  struct path path = {.hash = IPM_GOLDEN};
  const struct ipm_stack *native = native_site < IPM_STACK_SITE ? NULL : stacks[native_site - IPM_STACK_SITE];
  for (size_t at = 0; native && at + 1 < native->depth && at + count < IPM_MAX_STACK_DEPTH; at++)
    append(&path, native->frames[at]);
  for (size_t at = 0; at < count; at++) append(&path, frames[at]);
  uint32_t site = site_of(&path);
  if (!site) return 0;
  IPM_LOCKED();
  while (!ipm_map_put(&by_script, key, site)) ipm_map_clear(&by_script);
  return site;
}

uint32_t ipm_site_in_script(uint32_t native_site) {
  uint64_t frames[IPM_SCRIPT_SITE_DEPTH], key = native_site * IPM_GOLDEN;
  size_t count = ipm_interpreter->list_for_site(frames, least_depth);
  if (IPM_UNLIKELY(!count)) return native_site;
  for (size_t at = 0; at < count; at++) key = ipm_hash_word(key, frames[at]) | 1;
  uint32_t site = ipm_map_get(&by_script, key);
  return IPM_LIKELY(site) ? site : learn_script_site(key, native_site, frames, count);
}

void ipm_walk_into_script(struct ipm_walk_place place, struct ipm_walk *walk, uint32_t site) {
  walk->site = site;
  if (site && least_depth <= 1 && ipm_walk_may_be_cached(walk) && ipm_interpreter->extend_walk(&place, walk))
    ipm_walk_keep(place, walk, 0);
}
