/* A row: the count and times of all calls that share a key. Part of the spool's format; see records.h. */
#pragma once

#include <stddef.h>

#include "base/number.h"

enum { IPM_CELL_BYTES = 64 };

/* The start of every record. */
struct ipm_head {
  _Atomic uint8_t type;
  uint8_t sealed_words; /* how many of those after the head the seal covers; see seal.h */
  uint16_t cells;       /* its length */
  _Atomic uint16_t seal;
  uint16_t id; /* of its thread or its schema where it has one; otherwise its own */
};

enum { IPM_NO_PEER = -1, IPM_NULL_PEER = -2, IPM_FOREIGN_PEER = -3 };

/* A key is the bytes of one call and two words, so that three comparisons find it. From their lowest bits up:
 *
 *   site_word   site:32 object:32
 *   call_word   peer:32 region:13 call:13 flags:4 fold:2
 *
 * A site is 0, an offset in the program, or IPM_STACK_SITE + the id of a stack. The object is the id of a file for
 * file I/O, that of a communicator for a call that names one or its window, and otherwise 0. */
enum { IPM_OBJECT_SHIFT = 32, IPM_REGION_SHIFT = 32, IPM_CALL_SHIFT = 45, IPM_FOLD_SHIFT = 62, IPM_ID_MASK = 0x1fff };
#define IPM_STACK_SITE 0x80000000U
#define IPM_SENT (1ULL << 58)        /* the row is also traffic */
#define IPM_RECEIVED (1ULL << 59)    /* the row is also a message that arrived */
#define IPM_ON_MAIN (1ULL << 60)     /* made by the thread that initialised MPI */
#define IPM_TOTALS_ONLY (1ULL << 61) /* no call: traffic or a file's totals that no other row holds */

/* How much of its key a row has given up because the table was full. Each fold loses what those before it do. */
enum ipm_fold { IPM_EXACT, IPM_WITHOUT_SITE, IPM_WITHOUT_SIZE, IPM_WITHOUT_PEER };

static inline uint32_t ipm_site_in(uint64_t site_word) { return (uint32_t)site_word; }
static inline uint32_t ipm_object_in(uint64_t site_word) { return site_word >> IPM_OBJECT_SHIFT; }
static inline uint64_t ipm_site_word(uint32_t site, uint32_t object) {
  return (uint64_t)object << IPM_OBJECT_SHIFT | site;
}

static inline int ipm_peer_in(uint64_t call_word) { return (int32_t)call_word; }
static inline uint32_t ipm_region_in(uint64_t call_word) { return call_word >> IPM_REGION_SHIFT & IPM_ID_MASK; }
static inline uint32_t ipm_call_in(uint64_t call_word) { return call_word >> IPM_CALL_SHIFT & IPM_ID_MASK; }
static inline enum ipm_fold ipm_fold_in(uint64_t call_word) { return call_word >> IPM_FOLD_SHIFT; }
static inline uint64_t ipm_call_word(uint32_t call, uint32_t region, int peer) {
  return (uint64_t)call << IPM_CALL_SHIFT | (uint64_t)region << IPM_REGION_SHIFT | (uint32_t)peer;
}
static inline uint64_t ipm_with_peer(uint64_t call_word, int peer) { return call_word >> 32 << 32 | (uint32_t)peer; }

/* Such a row has many sizes, and `bytes` is their sum. */
static inline bool ipm_sums_bytes(uint64_t call_word) {
  return ipm_fold_in(call_word) >= IPM_WITHOUT_SIZE || (call_word & IPM_TOTALS_ONLY);
}

/* It has no site either. That field holds its size class: the bit length that its sizes share, or 0. */
static inline uint32_t ipm_size_class(uint64_t bytes) { return bytes ? 64 - __builtin_clzll(bytes) : 0; }
static inline uint64_t ipm_least_size_in(uint64_t site_word) {
  return ipm_site_in(site_word) ? 1ULL << (ipm_site_in(site_word) - 1) % 64 : 0;
}

/* An IPM_ROW; or an IPM_REQUEST, a call that waits for its size, whose count is 1 until it moves to a row. */
struct ipm_row {
  struct ipm_head head;
  uint64_t site_word, call_word;
  ipm_number bytes, count, ticks;
  union {
    struct {
      ipm_number least, most;
    };
    struct { /* a request's, and of no use to a reader */
      void *detail;
      uint32_t role;
      bool active;
    };
  };
};
_Static_assert(sizeof(struct ipm_row) == IPM_CELL_BYTES, "a row is one cache line");
