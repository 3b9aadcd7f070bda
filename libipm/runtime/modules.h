/* The table of modules. A module is a folder of libipm/modules that is named in build.mk, and that fills in whichever
 * of these hooks it needs. Only one hook, as it says, is called with the lock held. */
#pragma once

#include "runtime/state.h"
#include "stacks/sites.h"
#include "store/call_table.h"

struct ipm_os_thread;

/* A call that did not come straight from the program. */
struct ipm_indirect_call {
  enum ipm_call_id id;
  uintptr_t address; /* that it returns to */
  struct ipm_origin origin;
  const struct ipm_call_info *outer; /* the call that the thread is inside, or NULL */
};

enum ipm_verdict {
  IPM_NOT_THE_PROGRAMS,
  IPM_THE_PROGRAMS,
  IPM_THE_BINDINGS, /* leaves no row, though its effect on handles is followed */
};

struct ipm_module {
  /* Each event of the life cycle. IPM_START and IPM_RESTART come just before the wall time runs, and the others just
   * after the state has changed. IPM_STOP is the last chance to update what the profile will hold. */
  void (*on[IPM_EVENTS])(void);

  /* In a thread, when it first makes a wrapped call or enters a region. That may be in a signal handler. */
  void (*on_thread_start)(void);

  /* In any thread of census.h, as it begins and as it ends, in every state. The lock is held. */
  void (*on_os_thread)(struct ipm_os_thread *thread, bool begins);

  /* See ticks.h. It may run in a signal handler, and must not take the lock. */
  void (*on_tick)(void);

  /* Fills in the values of the counters that it has added; see usage.h. */
  void (*read_counters)(uint64_t values[IPM_MAX_COUNTERS]);

  /* For a module that wraps a library: which loaded files belong to that, and which calls of `family` are the
   * program's own. Without a judge, a call is unless a wrapped library makes it. */
  ipm_classifier *classify;
  enum ipm_family family;
  enum ipm_verdict (*judge)(const struct ipm_indirect_call *call);
};

/* Defines a module. The linker gathers them into one table, so the runtime names none of them. */
#define IPM_MODULE(...)                                  \
  static const struct ipm_module module = {__VA_ARGS__}; \
  __attribute__((section("ipm_modules"), used)) static const struct ipm_module *const listed_module = &module

void ipm_modules_notify(enum ipm_event event);
void ipm_modules_start_thread(void);
void ipm_modules_note_os_thread(struct ipm_os_thread *thread, bool begins);
void ipm_modules_tick(void);
void ipm_modules_read_counters(uint64_t values[IPM_MAX_COUNTERS]);
ipm_classifier ipm_modules_classify;
enum ipm_verdict ipm_modules_judge(const struct ipm_indirect_call *call);
