/* Multiplicative hashing. */
#pragma once

#include <stdint.h>

#include "base/base.h"

#define IPM_GOLDEN 0x9e3779b97f4a7c15ULL

IPM_INLINE uint64_t ipm_hash_word(uint64_t hash, uint64_t word) {
  hash = (hash ^ word) * IPM_GOLDEN;
  return hash ^ hash >> 32;
}

/* Never 0. Among the few thousand texts that a rank holds, 64 bits tell one from another. */
static inline uint64_t ipm_hash_bytes(uint64_t seed, const void *bytes, size_t length) {
  uint64_t hash = ipm_hash_word(ipm_hash_word(IPM_GOLDEN, seed), length);
  for (size_t at = 0; at < length; at++) hash = ipm_hash_word(hash, ((const unsigned char *)bytes)[at]);
  return hash | 1;
}
