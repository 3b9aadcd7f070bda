/* The program may trap floating-point exceptions, test their flags, or round otherwise. Our arithmetic must not show.
 */
#pragma once

#include <stdint.h>

#if defined(__aarch64__)
struct ipm_float_state {
  uint64_t control, status;
};

static inline void ipm_float_state_set(const struct ipm_float_state *state) {
  __asm__ volatile("msr fpcr, %0; msr fpsr, %1" : : "r"(state->control), "r"(state->status) : "memory");
}

static inline struct ipm_float_state ipm_float_state_reset(void) {
  struct ipm_float_state state;
  __asm__ volatile("mrs %0, fpcr; mrs %1, fpsr" : "=r"(state.control), "=r"(state.status));
  ipm_float_state_set(&(struct ipm_float_state){0, 0});
  return state;
}
#else
struct ipm_float_state {
  uint32_t mxcsr;
};

static inline void ipm_float_state_set(const struct ipm_float_state *state) {
  __asm__ volatile("ldmxcsr %0" : : "m"(state->mxcsr) : "memory");
}

static inline struct ipm_float_state ipm_float_state_reset(void) {
  enum { ALL_EXCEPTIONS_MASKED = 0x1f80 };
  struct ipm_float_state state;
  __asm__ volatile("stmxcsr %0" : "=m"(state.mxcsr));
  ipm_float_state_set(&(struct ipm_float_state){ALL_EXCEPTIONS_MASKED});
  return state;
}
#endif

/* The default state holds to the end of the block, and then the program's again. The compiler may move arithmetic on
 * values in registers past either end, so the block should leave that to a function that it calls. */
#define IPM_KEEP_FLOAT_STATE()                                                                           \
  __attribute__((cleanup(ipm_float_state_set), unused)) const struct ipm_float_state saved_float_state = \
      ipm_float_state_reset()
