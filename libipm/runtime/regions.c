#include "runtime/regions.h"

#include <math.h>
#include <sys/resource.h>

#include "base/clock.h"
#include "modules/papi/counters.h"
#include "runtime/state.h"

static struct ipm_map by_parent_and_label;
static struct ipm_region *regions[IPM_MAX_REGIONS + 1];
static ipm_number region_count;

static struct ipm_thread *timed_thread;
static struct ipm_usage at_start, at_entry[IPM_MAX_NESTING];

static struct ipm_region *new_region(uint32_t parent, const char *label, size_t length) {
  uint32_t id = ipm_get(&region_count);
  struct ipm_region *region = id <= IPM_MAX_REGIONS ? ipm_store_append(sizeof *region + length + 1, id) : NULL;
  if (!region) return NULL;
  region->parent = parent;
  memcpy(region->label, label, length);
  ipm_store_publish(&region->head, IPM_REGION);
  regions[id] = region;
  ipm_add(&region_count, 1);
  return region;
}

bool ipm_regions_start(void) { return new_region(0, "", 0) != NULL; }

static struct ipm_region *intern(uint64_t key, uint32_t parent, const char *label, size_t length) {
  IPM_LOCKED();
  uint64_t id = ipm_map_get(&by_parent_and_label, key);
  if (id) return regions[id];
  struct ipm_region *region = new_region(parent, label, length);
  if (region) ipm_map_put(&by_parent_and_label, key, region->head.id);
  return region;
}

static size_t depth_of(const struct ipm_region *region) {
  size_t depth = 0;
  for (; region->head.id; region = regions[region->parent]) depth++;
  return depth;
}

/* NULL past a limit. */
static struct ipm_region *child_of(uint32_t parent, const char *label, size_t length) {
  uint64_t key = ipm_hash_bytes(parent, label, length), id = ipm_map_get(&by_parent_and_label, key);
  if (id) return regions[id];
  if (depth_of(regions[parent]) == IPM_MAX_NESTING) return ipm_note_loss(IPM_LOST_NESTING), NULL;
  struct ipm_region *region = ipm_get(&region_count) <= IPM_MAX_REGIONS ? intern(key, parent, label, length) : NULL;
  if (!region) ipm_note_loss(IPM_LOST_REGIONS);
  return region;
}

static uint64_t ns_in(struct timeval time) { return time.tv_sec * 1000000000ULL + time.tv_usec * 1000ULL; }

static struct ipm_usage read_usage(void) {
  struct ipm_usage meters = {0};
  struct rusage usage;
  if (getrusage(RUSAGE_SELF, &usage) == 0) {
    meters.user_ns = ns_in(usage.ru_utime);
    meters.system_ns = ns_in(usage.ru_stime);
  }
  ipm_counters_read(meters.counters);
  return meters;
}

static void charge(struct ipm_region *region, struct ipm_usage *since, const struct ipm_usage *now) {
  region->spent.user_ns += ipm_growth(since->user_ns, now->user_ns);
  region->spent.system_ns += ipm_growth(since->system_ns, now->system_ns);
  for (int at = 0; at < IPM_MAX_COUNTERS; at++)
    region->spent.counters[at] += ipm_growth(since->counters[at], now->counters[at]);
  *since = *now;
}

static void set_innermost(struct ipm_thread *thread) {
  uint32_t depth = thread->depth;
  while (depth && !thread->open[depth - 1].record) depth--;
  uint32_t id = depth ? thread->open[depth - 1].record->head.id : 0;
  ipm_set(&thread->own_region, id | thread->on_main >> 32);
  if (thread->on_main) atomic_store_explicit(&ipm_main_region, id, memory_order_release);
  thread->region = depth || thread->on_main ? &thread->own_region : &ipm_main_region;
}

void ipm_regions_begin_timing(struct ipm_thread *main_thread, uint64_t now) {
  timed_thread = main_thread;
  at_start = read_usage();
  ipm_set(&regions[0]->entered, now);
  for (uint32_t depth = 0; depth < main_thread->depth; depth++) {
    at_entry[depth] = at_start;
    if (main_thread->open[depth].record) ipm_set(&main_thread->open[depth].record->entered, now);
  }
  set_innermost(main_thread);
}

void ipm_regions_update_usage(void) {
  struct ipm_usage now = read_usage();
  charge(regions[0], &at_start, &now);
  for (uint32_t depth = 0; timed_thread == ipm_this_thread && depth < timed_thread->depth; depth++)
    if (timed_thread->open[depth].record) charge(timed_thread->open[depth].record, &at_entry[depth], &now);
}

static uint32_t current_region(const struct ipm_thread *thread) {
  return (uint16_t)atomic_load_explicit(thread ? thread->region : &ipm_main_region, memory_order_acquire);
}

/* All threads of a parallel section may enter one region; the main thread is often in it first. */
static struct ipm_region *region_shared_with_main(const struct ipm_thread *thread, const char *label, size_t length) {
  struct ipm_region *region = regions[current_region(thread)];
  bool is_same =
      !thread->on_main && !thread->depth && strncmp(region->label, label, length) == 0 && region->label[length] == '\0';
  return is_same ? region : NULL;
}

static void enter(struct ipm_thread *thread, const char *label, size_t length) {
  if (thread->depth == IPM_MAX_NESTING) {
    thread->entries_too_deep++;
    ipm_note_loss(IPM_LOST_NESTING);
    return;
  }
  struct ipm_region *region = region_shared_with_main(thread, label, length);
  if (!region) region = child_of(current_region(thread), label, length);
  if (region && thread->on_main) {
    at_entry[thread->depth] = read_usage();
    ipm_set(&region->entered, ipm_ticks());
  }
  thread->open[thread->depth++] = (struct ipm_open_region){ipm_hash_bytes(0, label, length), region};
  set_innermost(thread);
}

static void leave(struct ipm_thread *thread, const char *label, size_t length) {
  if (thread->entries_too_deep) {
    thread->entries_too_deep--;
    return;
  }
  uint64_t hash = ipm_hash_bytes(0, label, length), ticks = ipm_ticks();
  uint32_t depth = thread->depth;
  while (depth && thread->open[depth - 1].label_hash != hash) depth--;
  if (!depth) return;
  struct ipm_usage now = thread->on_main ? read_usage() : (struct ipm_usage){0};
  while (thread->depth >= depth) {
    struct ipm_region *region = thread->open[--thread->depth].record;
    if (!region) continue;
    atomic_fetch_add_explicit(&region->exits, 1, memory_order_relaxed);
    if (!thread->on_main) continue;
    uint64_t entered = ipm_get(&region->entered);
    ipm_set(&region->entered, 0);
    ipm_add(&region->ticks, ipm_growth(entered, ticks));
    charge(region, &at_entry[thread->depth], &now);
  }
  set_innermost(thread);
}

/* A cut falls between UTF-8 characters. */
static size_t kept_length(const char *label, size_t length) {
  if (length <= IPM_MAX_LABEL) return length;
  for (length = IPM_MAX_LABEL; length > IPM_MAX_LABEL - 3 && (label[length] & 0xc0) == 0x80;) length--;
  return length;
}

static void change_region(void (*change)(struct ipm_thread *, const char *, size_t), const char *label, size_t length) {
  IPM_KEEP_ERRNO();
  struct ipm_thread *thread = length && ipm_state_prepare() < IPM_FINISHED ? ipm_thread_self() : NULL;
  if (!thread) return;
  uint64_t doing = ipm_own(&thread->now.since);
  ipm_thread_does(thread, IPM_IN_PROFILER);
  if (change == enter && length > IPM_MAX_LABEL) ipm_note_loss(IPM_LOST_LABELS);
  change(thread, label, kept_length(label, length));
  ipm_thread_does(thread, doing);
}

void ipm_region_enter_label(const char *label, size_t length) { change_region(enter, label, length); }
void ipm_region_leave_label(const char *label, size_t length) { change_region(leave, label, length); }

void ipm_region_add_flops(double flops) {
  enum ipm_state state = ipm_state();
  if ((state != IPM_RECORDING && state != IPM_PAUSED) || !isfinite(flops) || flops <= 0) return;
  _Atomic double *total = &regions[current_region(ipm_this_thread)]->flops;
  for (double seen = *total; !atomic_compare_exchange_weak(total, &seen, seen + flops);) continue;
}
