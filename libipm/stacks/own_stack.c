#include "stacks/own_stack.h"

#include <pthread.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/number.h"
#include "base/peek.h"

enum { PAGE = IPM_SMALLEST_PAGE, MOST_BYTES_AT_ONCE = 256 * PAGE };

extern void *__libc_stack_end; /* NOLINT(bugprone-reserved-identifier): glibc's name */

static pthread_t first_thread;
static ipm_number protections = 1;

/* All pages from `probed` to the end can be read. They count as the stack as far down as the thread has used them. */
static IPM_THREAD_LOCAL struct {
  struct ipm_span span;
  uintptr_t probed;
  uint64_t protections;
} own;

__attribute__((constructor)) static void note_first_thread(void) { first_thread = pthread_self(); }

void ipm_own_stacks_forget(void) { protections++; }

/* glibc puts a thread's descriptor just above its stack. pthread_getattr_np would call malloc. */
static void start_at_top(uint64_t protections_now) {
  bool is_first = !first_thread || pthread_equal(first_thread, pthread_self());
  uintptr_t top = is_first ? (uintptr_t)__libc_stack_end : (uintptr_t)pthread_self();
  own.span.start = own.probed = own.span.end = top - top % PAGE + PAGE;
  atomic_signal_fence(memory_order_seq_cst);
  own.protections = protections_now;
}

/* Unlike a read, this does not make the first thread's stack grow. */
static bool is_mapped(uintptr_t start, uintptr_t end) {
  IPM_KEEP_ERRNO();
  start -= start % getpagesize();
  return syscall(SYS_msync, start, end - start, MS_ASYNC) == 0;
}

/* A gap lies below the first thread's stack, and a guard page below any other's. */
static void probe_down_to(uintptr_t page) {
  uintptr_t probed = own.probed, goal = probed - page > MOST_BYTES_AT_ONCE ? probed - MOST_BYTES_AT_ONCE : page;
  if (!is_mapped(goal, probed)) return;
  while (probed > goal && ipm_page_is_readable(probed - PAGE)) probed -= PAGE;
  own.probed = probed;
}

struct ipm_span ipm_own_stack(uintptr_t stack) {
  uint64_t protections_now = ipm_get(&protections);
  if (own.protections != protections_now) start_at_top(protections_now);
  uintptr_t page = stack - stack % PAGE;
  if (page < own.probed) probe_down_to(page);
  if (page >= own.probed && page < own.span.start) own.span.start = page;
  return own.span;
}
