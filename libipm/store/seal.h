/* How a reader tells that a spool is as its rank left it. Part of the spool's format; see records.h.
 *
 * A record's head holds a checksum, its seal, over the head and the words after it that seldom or never change. Words
 * that any thread may change at any time carry a check of their own. The rows' counts have a tally, in records.h. */
#pragma once

#include "store/row.h"

enum { IPM_NOT_EVEN_ID = UINT8_MAX - 1, IPM_ALL_WORDS }; /* in place of a number of sealed words */
enum { IPM_UNSEALED = 0 };

/* Never 0. `bytes` is a multiple of 8. */
uint32_t ipm_checksum(const void *words, size_t bytes);

/* Seals the record, and only then gives it its type. */
void ipm_record_publish(struct ipm_head *head, unsigned type, uint8_t sealed_words);

/* True also of a record that its rank was changing as it died. The record's cells must lie within the store. */
bool ipm_seal_is_intact(const struct ipm_head *head);

/* Lets the block change the sealed words of a record, which no other thread may be changing. */
#define IPM_CHANGING(head) \
  __attribute__((cleanup(ipm_reseal), unused)) struct ipm_head *const unsealed_record = ipm_unseal(head)
struct ipm_head *ipm_unseal(struct ipm_head *head);
void ipm_reseal(struct ipm_head *const *unsealed);

/* A count that is stored times an odd factor, of which damage hardly ever leaves a multiple. */
typedef struct {
  ipm_number multiple;
} ipm_coded_count;

enum { IPM_COUNT_FACTOR = 58659 };

static inline void ipm_coded_add(ipm_coded_count *count, uint64_t more) {
  atomic_fetch_add_explicit(&count->multiple, more * IPM_COUNT_FACTOR, memory_order_relaxed);
}
static inline uint64_t ipm_coded_value(const ipm_coded_count *count) {
  return ipm_get(&count->multiple) / IPM_COUNT_FACTOR;
}
static inline bool ipm_coded_is_intact(const ipm_coded_count *count) {
  return ipm_get(&count->multiple) % IPM_COUNT_FACTOR == 0;
}

/* A double that is never negative, so its sign bit serves to make its parity even. */
typedef struct {
  ipm_number bits;
} ipm_coded_real;

void ipm_coded_real_set(ipm_coded_real *real, double value);
void ipm_coded_real_add(ipm_coded_real *real, double more);
double ipm_coded_real_value(const ipm_coded_real *real);
static inline bool ipm_coded_real_is_intact(const ipm_coded_real *real) {
  return !__builtin_parityll(ipm_get(&real->bits));
}
