#include "loader/unprofiled.h"

#include <limits.h>
#include <stdarg.h>
#include <stdio.h>

#include "base/lock.h"
#include "base/messages.h"
#include "base/settings.h"
#include "runtime/state.h"

bool ipm_is_turned_off(void) {
  if (ipm_state() != IPM_UNUSED) return ipm_state() == IPM_OFF;
  IPM_LOCKED();
  return ipm_state() == IPM_UNUSED ? ipm_settings_refresh()->disabled : ipm_state() == IPM_OFF;
}

void ipm_warn_unprofiled(const char *format, ...) {
  static atomic_flag has_warned = ATOMIC_FLAG_INIT;
  static char rest[2 * PATH_MAX];
  if (ipm_is_turned_off() || atomic_flag_test_and_set(&has_warned) || !ipm_launched_as_rank_zero()) return;
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(rest, sizeof rest, format, arguments);
  va_end(arguments);
  ipm_warn("this job runs unprofiled%s", rest);
}
