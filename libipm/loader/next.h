/* Standing in front of a function of the C library. */
#pragma once

#include <stdatomic.h>

#include "base/base.h"

struct ipm_next {
  _Alignas(16) void *_Atomic function;
  const char *name;
};

void *ipm_next_look_up(struct ipm_next *next);

/* A sanitizer calls dlsym before it has set up what instrumented code needs. */
#define IPM_BEFORE_SANITIZERS __attribute__((no_sanitize("address", "thread", "undefined")))

/* The real dlsym, which hooks.c stands in front of; and a call of it that leaves no error behind. */
typedef void *ipm_dlsym_function(void *handle, const char *name);
ipm_dlsym_function *ipm_glibc_dlsym(void);
void *ipm_dlsym(void *handle, const char *name);

/* The section lets all the real functions be looked up at once. */
#define DECLARE_NEXT(name) __attribute__((section("ipm_next"), used)) static struct ipm_next next_##name = {NULL, #name}

/* Starts the definition of `name`. The label keeps it clear of the macros, inline forms and renamings in glibc's
 * headers. */
#define WRAP(type, name, parameters)                     \
  IPM_EXPORT type wrap_##name parameters __asm__(#name); \
  DECLARE_NEXT(name);                                    \
  type wrap_##name parameters

IPM_INLINE void *ipm_next_function(struct ipm_next *next) {
  void *function = atomic_load_explicit(&next->function, memory_order_relaxed);
  return IPM_LIKELY(function) ? function : ipm_next_look_up(next);
}

#define NEXT(name) ((__typeof__(wrap_##name) *)ipm_next_function(&next_##name))
