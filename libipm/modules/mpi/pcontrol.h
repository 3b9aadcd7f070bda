/* MPI_Pcontrol, whose arguments after the level may be absent: then they are whatever the registers held. */
#pragma once

#include "stacks/frames.h"

/* An argument that may be a label. `longest` bounds one that has no end mark, as Fortran's may not. */
struct ipm_maybe_label {
  const char *text;
  size_t longest;
};

/* Counts the call and acts on it. */
IPM_EXPORT void ipm_pcontrol_obey(int level, const struct ipm_maybe_label arguments[2], struct ipm_caller caller);

/* A label left in an argument register would pass for that of the next bare call. */
#if __has_attribute(zero_call_used_regs)
#define IPM_LEAVES_NO_LABEL __attribute__((zero_call_used_regs("all-gpr")))
#else
#define IPM_LEAVES_NO_LABEL
#endif
