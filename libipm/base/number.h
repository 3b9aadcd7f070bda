/* Numbers that one thread writes while others may read them. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

#include "base/base.h"
#include "base/compatibility.h"

typedef _Atomic uint64_t ipm_number;

static inline uint64_t ipm_get(const ipm_number *number) { return atomic_load_explicit(number, memory_order_relaxed); }

/* For the writer alone. Unlike an atomic load, gcc folds this one into the instruction that uses it. */
static inline uint64_t ipm_own(const ipm_number *number) { return *(const uint64_t *)number; }

#if defined(__x86_64__) && !defined(__SANITIZE_THREAD__) && !defined(__clang__)
/* The same as below, in the one instruction that gcc will not choose for an atomic. */
static inline uint64_t ipm_operand(const ipm_number *number) { return ipm_own(number); }
static inline bool ipm_equals(const ipm_number *number, uint64_t value) {
  bool is_equal;
  __asm__ volatile("cmpq %2, %1" : "=@ccz"(is_equal) : "m"(*(const uint64_t *)number), "er"(value));
  return is_equal;
}
static inline void ipm_set(ipm_number *number, uint64_t value) {
  __asm__ volatile("movq %1, %0" : "=m"(*(uint64_t *)number) : "er"(value));
}
static inline void ipm_add(ipm_number *number, uint64_t more) {
  __asm__ volatile("addq %1, %0" : "+m"(*(uint64_t *)number) : "er"(more));
}
#else
static inline uint64_t ipm_operand(const ipm_number *number) { return ipm_get(number); }
static inline bool ipm_equals(const ipm_number *number, uint64_t value) {
  return atomic_load_explicit(number, memory_order_acquire) == value;
}
static inline void ipm_set(ipm_number *number, uint64_t value) {
  atomic_store_explicit(number, value, memory_order_relaxed);
}
static inline void ipm_add(ipm_number *number, uint64_t more) { ipm_set(number, ipm_get(number) + more); }
#endif

/* How far a clock or counter has moved, and never less than 0: two cores' clocks may differ by a few ticks. */
IPM_INLINE uint64_t ipm_growth(uint64_t from, uint64_t to) { return to > from ? to - from : 0; }
