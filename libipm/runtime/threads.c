#include "runtime/threads.h"

#include <pthread.h>

#include "base/memory.h"
#include "runtime/modules.h"

struct ipm_thread ipm_no_thread;
IPM_THREAD_LOCAL struct ipm_thread *ipm_this_thread_or_none = &ipm_no_thread;
ipm_number ipm_main_context;

static pthread_key_t exit_hook;
static struct ipm_thread *all_threads, *idle_threads;
static const struct ipm_thread *_Atomic main_thread;
static bool direct_entry_is_allowed;
static uint64_t walk_seed = IPM_GOLDEN;
static uint32_t thread_count;

/* Further threads have only their rows in the store. */
enum { MOST_THREADS_IN_STORE = 1024 };

static void update_entry(struct ipm_thread *thread) {
  ipm_set(&thread->direct_bytes, direct_entry_is_allowed ? ipm_sites_direct_bytes() : 0);
  ipm_set(&thread->walk_seed,
          direct_entry_is_allowed && thread->walks ? ipm_hash_word(walk_seed, thread->walks->seeds) : 0);
}

void ipm_threads_allow_direct_entry(bool allowed) {
  direct_entry_is_allowed = allowed;
  for (struct ipm_thread *thread = all_threads; thread; thread = thread->next) update_entry(thread);
}

bool ipm_several_threads_have_recorded(void) { return thread_count > 1; }

bool ipm_any_thread_is_in_a_call(void) {
  for (const struct ipm_thread *thread = all_threads; thread; thread = thread->next)
    if (ipm_get(&thread->now.since) != IPM_IN_PROGRAM) return true;
  return false;
}

const struct ipm_thread *ipm_main_thread(void) { return main_thread; }

void ipm_thread_make_main(struct ipm_thread *thread) {
  main_thread = thread;
  thread->is_main = true;
  thread->bin_ends = 0; /* so its first call opens a bin of the timeline */
}

void ipm_threads_forget_walks(void) {
  IPM_LOCKED();
  walk_seed += IPM_GOLDEN;
  ipm_threads_allow_direct_entry(direct_entry_is_allowed);
}

static void give_walk_cache(struct ipm_thread *thread) {
  IPM_LOCKED();
  thread->walks = ipm_walk_cache_new();
  update_entry(thread);
}

static void reseed(struct ipm_thread *thread) {
  IPM_LOCKED();
  thread->walks->seeds++;
  update_entry(thread);
}

void ipm_thread_cache_walk(struct ipm_thread *thread, uintptr_t address, uintptr_t stack, uintptr_t frame,
                           const struct ipm_walk *walk) {
  if (!ipm_walk_may_be_cached(walk)) return;
  if (!thread->walks) give_walk_cache(thread);
  uint64_t seed = ipm_get(&thread->walk_seed);
  if (seed) ipm_walk_keep((struct ipm_walk_place){thread->walks, ipm_walk_tag(seed, address, stack), frame}, walk, 0);
}

static struct ipm_thread *new_thread(void) {
  struct ipm_table table = {0};
  if (!ipm_table_open(&table, thread_count < UINT16_MAX ? thread_count + 1 : UINT16_MAX)) return NULL;
  struct ipm_thread *stored =
      thread_count < MOST_THREADS_IN_STORE ? ipm_store_append(sizeof *stored, table.thread) : NULL;
  struct ipm_thread *thread = stored ? stored : ipm_pages(sizeof *thread);
  if (!thread) return NULL;
  if (!stored) ipm_note_loss(IPM_LOST_THREADS);
  thread_count++;
  thread->table = table;
  thread->bin = thread->unread_bin;
  thread->bin_ends = UINT64_MAX;
  thread->program_base = ipm_sites_program_base();
  thread->next = all_threads;
  all_threads = thread;
  update_entry(thread);
  if (stored) ipm_store_publish(&thread->now.head, IPM_THREAD);
  return thread;
}

static struct ipm_thread *take_thread(void) {
  struct ipm_thread *thread = idle_threads ? idle_threads : new_thread();
  if (!thread) return NULL;
  idle_threads = thread->next_idle;
  thread->context = &ipm_main_context;
  thread->depth = thread->entries_too_deep = 0;
  if (thread->walks) reseed(thread); /* they lead into the stack of a thread that has gone */
  ipm_thread_does(thread, IPM_IN_PROGRAM);
  return thread;
}

struct ipm_thread *ipm_thread_borrow(void) {
  IPM_LOCKED();
  return take_thread();
}

void ipm_thread_give_back(struct ipm_thread *thread) {
  IPM_LOCKED();
  thread->next_idle = idle_threads;
  idle_threads = thread;
}

void ipm_thread_end_lost_call(struct ipm_thread *thread) {
  uint64_t call_word = ipm_get(&thread->now.call_word);
  bool was_under_way = ipm_get(&thread->now.since) > IPM_IN_CALL && ipm_state() == IPM_RECORDING;
  if (ipm_thread_doing(thread) == IPM_IN_PROFILER) ipm_add(&thread->table.tally.broken_off, 1);
  ipm_thread_does(thread, IPM_IN_PROFILER);
  if (ipm_call_has(ipm_call_in(call_word), IPM_TRAIT_COMPLETES_REQUESTS))
    call_word = ipm_with_peer(call_word, IPM_NO_PEER);
  if (was_under_way) ipm_table_add(&thread->table, ipm_get(&thread->now.site_word), call_word, 0, 0);
  ipm_thread_does(thread, IPM_IN_PROGRAM);
}

static void thread_ends(void *state) {
  struct ipm_thread *thread = state;
  IPM_LOCKED();
  ipm_thread_end_lost_call(thread);
  if (thread->is_main) return;
  ipm_this_thread_or_none = &ipm_no_thread;
  ipm_thread_give_back(thread);
}

bool ipm_threads_start(void) {
  static bool has_key;
  if (!has_key) has_key = pthread_key_create(&exit_hook, thread_ends) == 0;
  return has_key;
}

/* For any key after the 32nd, pthread_setspecific calls malloc, which a signal handler may have interrupted. */
__attribute__((constructor)) static void take_early_key(void) { ipm_threads_start(); }

static void adopt_thread(void) {
  IPM_LOCKED();
  struct ipm_thread *taken = ipm_this_thread() ? NULL : take_thread();
  if (taken) ipm_this_thread_or_none = taken;
}

struct ipm_thread *ipm_thread_self(void) {
  if (IPM_LIKELY(ipm_this_thread())) return ipm_this_thread();
  IPM_KEEP_ERRNO();
  adopt_thread();
  pthread_setspecific(exit_hook, ipm_this_thread());
  if (ipm_this_thread()) ipm_modules_start_thread();
  return ipm_this_thread();
}
