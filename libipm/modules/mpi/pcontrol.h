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

static inline void ipm_ignore_arguments(int level, const char *first, const char *second) {
  (void)level, (void)first, (void)second;
}

/* A label left in an argument register would pass for that of the next bare call. So a wrapper ends by clearing them,
 * with a call that no compiler can see into. */
IPM_INLINE void ipm_pcontrol_leave_no_label(void) {
  __typeof__(ipm_ignore_arguments) *volatile opaque = ipm_ignore_arguments;
  opaque(0, NULL, NULL);
}
