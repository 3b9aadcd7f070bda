/* A made-up module. It wraps toy_launch, and keeps a table with a row for each event that it hears of. */
#include "loader/next.h"
#include "runtime/call.h"
#include "runtime/modules.h"
#include "runtime/regions.h"
#include "store/module_tables.h"

struct event {
  struct ipm_head head;
  uint64_t region, blocks;
  int64_t balance;
  double share;
  char name[24];
};

static struct ipm_module_table events =
    IPM_MODULE_TABLE("toy_events", struct event, IPM_COLUMN(struct event, name, TEXT),
                     IPM_COLUMN(struct event, region, REGION), IPM_COLUMN(struct event, blocks, COUNT),
                     IPM_COLUMN(struct event, balance, INTEGER), IPM_COLUMN(struct event, share, REAL));

static uint64_t blocks_so_far;

static void note(const char *name) {
  struct event event = {
      .region = ipm_current_region(), .blocks = blocks_so_far, .balance = -(int64_t)blocks_so_far, .share = -0.25};
  ipm_copy_text(event.name, sizeof event.name, name);
  ipm_module_table_add(&events, &event);
}

static void on_start(void) { note("start"); }
static void on_thread_start(void) { note("thread"); }
static void on_pause(void) { note("pause <&>"); }
static void on_resume(void) { note("resume"); }
static void on_stop(void) { note("stop"); }

IPM_MODULE(.on = {[IPM_START] = on_start, [IPM_PAUSE] = on_pause, [IPM_RESUME] = on_resume, [IPM_STOP] = on_stop},
           .on_thread_start = on_thread_start);

WRAP(void, toy_launch, (int blocks)) {
  struct ipm_call call;
  bool is_recorded = ipm_call_enter(&call, IPM_CALL_toy_launch, IPM_CALLER);
  if (is_recorded) ipm_call_start(&call);
  NEXT(toy_launch)(blocks);
  if (!is_recorded) return;
  ipm_call_stop(&call);
  call.bytes = blocks;
  blocks_so_far += blocks;
  ipm_call_finish(&call, IPM_CALL_toy_launch);
}
