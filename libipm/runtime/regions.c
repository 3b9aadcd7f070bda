#include "runtime/regions.h"

#include <math.h>

#include "base/clock.h"
#include "base/float_state.h"
#include "base/settings.h"
#include "runtime/region_tree.h"
#include "runtime/state.h"
#include "runtime/usage.h"

/* The main thread's. Its usage is kept by level of nesting, where level 0 is the whole run. */
static struct ipm_region_time *time_in[IPM_MAX_REGIONS + 1];
static struct ipm_usage usage_at_entry[IPM_MAX_NESTING + 1];

uint32_t ipm_current_region(void) {
  const ipm_number *context = ipm_this_thread() ? ipm_this_thread()->context : &ipm_main_context;
  return ipm_region_in(atomic_load_explicit(context, memory_order_acquire));
}

static void set_innermost(struct ipm_thread *thread) {
  uint32_t depth = thread->depth;
  while (depth && !thread->open[depth - 1].record) depth--;
  uint64_t context = ipm_call_word(0, depth ? thread->open[depth - 1].record->head.id : 0, 0);
  ipm_set(&thread->own_context, thread->is_main ? context | IPM_ON_MAIN : context);
  if (thread->is_main) atomic_store_explicit(&ipm_main_context, context, memory_order_release);
  thread->context = depth || thread->is_main ? &thread->own_context : &ipm_main_context;
}

/* Returns the region, or NULL if it is none or its time finds no room. */
static struct ipm_region *with_time_record(const struct ipm_thread *thread, struct ipm_region *region) {
  if (!region) return NULL;
  struct ipm_region_time **time = &time_in[region->head.id];
  if (!*time)
    *time = ipm_store_add(IPM_REGION_TIME, thread->table.thread, &(struct ipm_region_time){.region = region->head.id},
                          sizeof **time);
  if (!*time) ipm_note_loss(IPM_LOST_REGIONS);
  return *time ? region : NULL;
}

/* The main thread's time in the region that it has open at that level, or NULL. */
static struct ipm_region_time *time_at(const struct ipm_thread *thread, uint32_t level) {
  if (level == 0) return time_in[0];
  const struct ipm_region *region = thread->open[level - 1].record;
  return region ? time_in[region->head.id] : NULL;
}

static void note_entry(struct ipm_region_time *time, uint64_t now) {
  IPM_CHANGING(&time->head);
  ipm_set(&time->entered, now);
}

void ipm_regions_begin_timing(struct ipm_thread *main_thread, uint64_t now) {
  struct ipm_usage usage = ipm_usage_now();
  with_time_record(main_thread, ipm_region_with_id(0));
  for (uint32_t level = 0; level <= main_thread->depth; level++) {
    if (level) main_thread->open[level - 1].record = with_time_record(main_thread, main_thread->open[level - 1].record);
    usage_at_entry[level] = usage;
    if (time_at(main_thread, level)) note_entry(time_at(main_thread, level), now);
  }
  set_innermost(main_thread);
}

void ipm_regions_update_usage(void) {
  const struct ipm_thread *thread = ipm_this_thread();
  struct ipm_usage now = ipm_usage_now();
  for (uint32_t level = 0; level <= (thread && thread->is_main ? thread->depth : 0); level++) {
    struct ipm_region_time *time = time_at(thread, level);
    if (!time) continue;
    IPM_CHANGING(&time->head);
    ipm_usage_charge(&time->spent, &usage_at_entry[level], &now);
  }
}

static void enter(struct ipm_thread *thread, struct ipm_label label) {
  if (thread->depth == IPM_MAX_NESTING) {
    thread->entries_too_deep++;
    ipm_note_loss(IPM_LOST_NESTING);
    return;
  }
  /* Until the start, no thread is the main one, and each has the root above its regions. */
  bool has_parent = thread->is_main || thread->depth || ipm_state() == IPM_READY;
  struct ipm_region *region = (has_parent ? ipm_region_inside : ipm_region_near)(ipm_current_region(), label);
  if (thread->is_main && (region = with_time_record(thread, region))) {
    usage_at_entry[thread->depth + 1] = ipm_usage_now();
    note_entry(time_in[region->head.id], ipm_ticks());
  }
  thread->open[thread->depth++] = (struct ipm_open_region){label.hash, region};
  set_innermost(thread);
}

static void note_stray_exit(struct ipm_label label) {
  static atomic_flag is_noted = ATOMIC_FLAG_INIT;
  char text[IPM_MAX_LABEL + 1] = "";
  if (ipm_settings()->pcontrol_as_ipm2 || atomic_flag_test_and_set(&is_noted)) return;
  memcpy(text, label.text, label.length);
  ipm_store_add_text(IPM_TEXT, IPM_TEXT_STRAY_EXIT, text);
}

/* Leaves the region at that level of nesting, and those inside it. */
static void leave_level(struct ipm_thread *thread, uint32_t level) {
  if (thread->entries_too_deep) {
    thread->entries_too_deep--;
    return;
  }
  if (!level) return;
  uint64_t ticks = ipm_ticks();
  struct ipm_usage now = thread->is_main ? ipm_usage_now() : (struct ipm_usage){0};
  for (; thread->depth >= level; thread->depth--) {
    struct ipm_region *region = thread->open[thread->depth - 1].record;
    if (region) ipm_coded_add(&region->exits, 1);
    if (!region || !thread->is_main) continue;
    struct ipm_region_time *time = time_in[region->head.id];
    IPM_CHANGING(&time->head);
    uint64_t entered = ipm_get(&time->entered);
    ipm_set(&time->entered, 0);
    ipm_add(&time->ticks, ipm_growth(entered, ticks));
    ipm_usage_charge(&time->spent, &usage_at_entry[thread->depth], &now);
  }
  set_innermost(thread);
}

static void leave(struct ipm_thread *thread, struct ipm_label label) {
  uint32_t level = thread->depth;
  while (level && thread->open[level - 1].label_hash != label.hash) level--;
  if (!level && !thread->entries_too_deep) note_stray_exit(label);
  leave_level(thread, level);
}

static void leave_unnamed(struct ipm_thread *thread, struct ipm_label no_label) {
  if (ipm_settings()->pcontrol_as_ipm2)
    leave_level(thread, thread->depth);
  else if (thread->depth)
    note_stray_exit(no_label);
}

typedef void region_change(struct ipm_thread *thread, struct ipm_label label);

static void apply(region_change *change, struct ipm_thread *thread, const char *text, size_t length) {
  uint64_t doing = ipm_own(&thread->now.since);
  ipm_thread_does(thread, IPM_IN_PROFILER);
  if (change == enter && length > IPM_MAX_LABEL) ipm_note_loss(IPM_LOST_LABELS);
  change(thread, ipm_label_of(text, length));
  ipm_thread_does(thread, doing);
}

static void change_region(region_change *change, const char *text, size_t length) {
  IPM_KEEP_ERRNO();
  bool is_meant = length || change == leave_unnamed;
  struct ipm_thread *thread = is_meant && ipm_is_active(ipm_state()) ? ipm_thread_self() : NULL;
  if (thread && ipm_state() == IPM_READY) {
    IPM_LOCKED();
    apply(change, thread, text, length);
  } else if (thread) {
    apply(change, thread, text, length);
  }
}

void ipm_region_enter(const char *text, size_t length) { change_region(enter, text, length); }
void ipm_region_leave(const char *text, size_t length) { change_region(leave, text, length); }
void ipm_region_leave_unnamed(void) { change_region(leave_unnamed, "", 0); }

__attribute__((noinline)) static void add_flops(double flops) {
  if (!ipm_is_running(ipm_state()) || !isfinite(flops) || flops <= 0) return;
  ipm_coded_real_add(&ipm_region_with_id(ipm_current_region())->flops, flops);
}

void ipm_region_add_flops(double flops) {
  IPM_KEEP_FLOAT_STATE();
  add_flops(flops);
}
