#include "store/seal.h"

#include "base/hash.h"

enum { WORD = sizeof(uint64_t) };
#define SIGN_BIT (1ULL << 63)

/* Spelled out here, since stored spools depend on it and the maps' hash may change. */
static uint64_t mix(uint64_t sum, const void *words, size_t bytes) {
  for (size_t at = 0; at < bytes; at += WORD) {
    uint64_t word;
    memcpy(&word, (const char *)words + at, WORD);
    sum = (sum ^ word) * IPM_GOLDEN;
    sum ^= sum >> 32;
  }
  return sum;
}

static uint64_t top_bits(uint64_t sum, int bits) {
  uint64_t top = sum * IPM_GOLDEN >> (64 - bits);
  return top ? top : 1;
}

uint32_t ipm_checksum(const void *words, size_t bytes) { return top_bits(mix(IPM_GOLDEN, words, bytes), 32); }

static uint16_t seal_of(const struct ipm_head *head, unsigned type) {
  bool has_id = head->sealed_words != IPM_NOT_EVEN_ID;
  size_t body = (size_t)head->cells * IPM_CELL_BYTES - sizeof *head, sealed = (size_t)head->sealed_words * WORD;
  if (head->sealed_words == IPM_ALL_WORDS || sealed > body) sealed = body;
  const uint16_t fields[] = {type, head->sealed_words, head->cells, has_id ? head->id : 0};
  return top_bits(mix(mix(IPM_GOLDEN, fields, sizeof fields), head + 1, has_id ? sealed : 0), 16);
}

void ipm_record_publish(struct ipm_head *head, unsigned type, uint8_t sealed_words) {
  head->sealed_words = sealed_words;
  atomic_store_explicit(&head->seal, seal_of(head, type), memory_order_relaxed);
  atomic_store_explicit(&head->type, type, memory_order_release);
}

bool ipm_seal_is_intact(const struct ipm_head *head) {
  return head->seal == IPM_UNSEALED || head->seal == seal_of(head, head->type);
}

/* NULL where an enclosing block has unsealed it. */
struct ipm_head *ipm_unseal(struct ipm_head *head) {
  if (atomic_load_explicit(&head->seal, memory_order_relaxed) == IPM_UNSEALED) return NULL;
  atomic_store_explicit(&head->seal, IPM_UNSEALED, memory_order_relaxed);
  atomic_signal_fence(memory_order_seq_cst);
  return head;
}

void ipm_reseal(struct ipm_head *const *unsealed) {
  struct ipm_head *head = *unsealed;
  if (head) atomic_store_explicit(&head->seal, seal_of(head, head->type), memory_order_release);
}

static double value_of(uint64_t bits) {
  double value;
  bits &= ~SIGN_BIT;
  memcpy(&value, &bits, sizeof value);
  return value;
}

static uint64_t bits_of(double value) {
  uint64_t bits;
  memcpy(&bits, &value, sizeof bits);
  return __builtin_parityll(bits) ? bits ^ SIGN_BIT : bits;
}

double ipm_coded_real_value(const ipm_coded_real *real) { return value_of(ipm_get(&real->bits)); }

void ipm_coded_real_set(ipm_coded_real *real, double value) { ipm_set(&real->bits, bits_of(value)); }

void ipm_coded_real_add(ipm_coded_real *real, double more) {
  uint64_t seen = ipm_get(&real->bits);
  while (!atomic_compare_exchange_weak(&real->bits, &seen, bits_of(value_of(seen) + more))) continue;
}
