#include "runtime/usage.h"

#include <sys/resource.h>

#include "runtime/modules.h"
#include "store/store.h"

int ipm_counter_add(const char *name) {
  static int count;
  return count < IPM_MAX_COUNTERS && ipm_store_add_text(IPM_TEXT, IPM_TEXT_COUNTER, name) ? count++ : -1;
}

static uint64_t ns_in(struct timeval time) { return time.tv_sec * 1000000000ULL + time.tv_usec * 1000ULL; }

struct ipm_usage ipm_usage_now(void) {
  struct ipm_usage now = {0};
  struct rusage process;
  if (getrusage(RUSAGE_SELF, &process) == 0) {
    now.user_ns = ns_in(process.ru_utime);
    now.system_ns = ns_in(process.ru_stime);
  }
  ipm_modules_read_counters(now.counters);
  return now;
}

void ipm_usage_charge(struct ipm_usage *spent, struct ipm_usage *since, const struct ipm_usage *now) {
  spent->user_ns += ipm_growth(since->user_ns, now->user_ns);
  spent->system_ns += ipm_growth(since->system_ns, now->system_ns);
  for (int at = 0; at < IPM_MAX_COUNTERS; at++)
    spent->counters[at] += ipm_growth(since->counters[at], now->counters[at]);
  *since = *now;
}
