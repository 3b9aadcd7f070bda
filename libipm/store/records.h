/* What a rank records, laid out as it lies in memory and in its spool file.
 *
 * A rank's store is one struct ipm_rank followed by records, each a whole number of cells. Records are only
 * appended, and get their type last, so the store is readable at any instant, also after SIGKILL.
 * Users keep spools: a change to this file needs a new IPM_SPOOL_FORMAT and a reader for the old one. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define IPM_SPOOL_MAGIC "IPMSPOOL"

enum {
  IPM_SPOOL_FORMAT = 1,
  IPM_CELL_BYTES = 64,
  IPM_MAX_CALLS = 1024,
  IPM_MAX_REGIONS = 4096,
  IPM_MAX_NESTING = 100, /* two XML levels each; parsers stop at 256 */
  IPM_MAX_LABEL = 255,
  IPM_MAX_FILES = 4096,
  IPM_MAX_FRAMES = 32,
  IPM_MAX_COUNTERS = 8,
  IPM_MAX_RUNS = 9,
  IPM_TIME_BINS = 64,
};

/* A number that one thread writes while others may read it. */
typedef _Atomic uint64_t ipm_number;

static inline uint64_t ipm_get(const ipm_number *number) { return atomic_load_explicit(number, memory_order_relaxed); }

/* For the writer alone. Unlike an atomic load, gcc folds this one into the instruction that uses it. */
static inline uint64_t ipm_own(const ipm_number *number) { return *(const uint64_t *)number; }

#if defined(__x86_64__) && !defined(__SANITIZE_THREAD__) && !defined(__clang__)
/* The same as below, in the one instruction that gcc will not choose for an atomic. */
static inline void ipm_set(ipm_number *number, uint64_t value) {
  __asm__ volatile("movq %1, %0" : "=m"(*(uint64_t *)number) : "er"(value));
}
static inline void ipm_add(ipm_number *number, uint64_t more) {
  __asm__ volatile("addq %1, %0" : "+m"(*(uint64_t *)number) : "er"(more));
}
#else
static inline void ipm_set(ipm_number *number, uint64_t value) {
  atomic_store_explicit(number, value, memory_order_relaxed);
}
static inline void ipm_add(ipm_number *number, uint64_t more) { ipm_set(number, ipm_get(number) + more); }
#endif

enum ipm_record_type {
  IPM_UNFINISHED,
  IPM_ROW,
  IPM_REQUEST,
  IPM_THREAD,
  IPM_REGION,
  IPM_FILE,
  IPM_BINARY,
  IPM_STACK,
  IPM_MEMBERS,
  IPM_TEXT,
  IPM_RECORD_TYPES
};

struct ipm_head {
  _Atomic uint16_t type;
  uint16_t cells;
  uint32_t id; /* of the thread, for a row; the record's own otherwise */
};

enum ipm_kind { IPM_KIND_MPI = 1, IPM_KIND_BARRIER, IPM_KIND_READ, IPM_KIND_WRITE, IPM_KIND_META };
enum ipm_part { IPM_PART_MPI, IPM_PART_IO, IPM_PART_LBST, IPM_PARTS };

static inline bool ipm_is_io(enum ipm_kind kind) { return kind >= IPM_KIND_READ; }
static inline enum ipm_part ipm_part_of(enum ipm_kind kind) {
  if (kind == IPM_KIND_BARRIER) return IPM_PART_LBST;
  return ipm_is_io(kind) ? IPM_PART_IO : IPM_PART_MPI;
}

enum { IPM_NO_PEER = -1, IPM_NULL_PEER = -2, IPM_FOREIGN_PEER = -3 };

/* A row's key is its size and two words, so that three comparisons find it:
 *   where = site:32 scope:32    the scope is a file for I/O, and a communicator's size for a collective
 *   what  = peer:32 region:16 call:10 and the flags below
 * A site is 0, an offset in the program, or IPM_STACK_SITE + the id of a stack. */
#define IPM_STACK_SITE 0x80000000U
#define IPM_SENT (1ULL << 58)        /* the row is also traffic */
#define IPM_RECEIVED (1ULL << 59)    /* the row is also a message that arrived */
#define IPM_ON_MAIN (1ULL << 60)     /* made by the thread that initialised MPI */
#define IPM_TOTALS_ONLY (1ULL << 61) /* no call: traffic or a file's totals that no other row holds */
#define IPM_FOLD_SHIFT 62

enum ipm_fold { IPM_EXACT, IPM_WITHOUT_SITE, IPM_WITHOUT_SIZE, IPM_WITHOUT_PEER };

static inline uint32_t ipm_site_in(uint64_t site_word) { return (uint32_t)site_word; }
static inline uint32_t ipm_object_in(uint64_t site_word) { return site_word >> 32; }
static inline int ipm_peer_in(uint64_t call_word) { return (int32_t)call_word; }
static inline uint32_t ipm_region_in(uint64_t call_word) { return (uint16_t)(call_word >> 32); }
static inline uint32_t ipm_call_in(uint64_t call_word) { return (call_word >> 48) % IPM_MAX_CALLS; }
static inline enum ipm_fold ipm_fold_in(uint64_t call_word) { return call_word >> IPM_FOLD_SHIFT; }
static inline uint64_t ipm_call_word(uint32_t call, uint32_t region, int peer) {
  return (uint64_t)call << 48 | (uint64_t)region << 32 | (uint32_t)peer;
}
static inline uint64_t ipm_with_peer(uint64_t call_word, int peer) { return call_word >> 32 << 32 | (uint32_t)peer; }

/* Such a row has many sizes: `bytes` is their sum, and its site holds the bit length that they share, if any. */
static inline bool ipm_sums_bytes(uint64_t call_word) {
  return ipm_fold_in(call_word) >= IPM_WITHOUT_SIZE || (call_word & IPM_TOTALS_ONLY);
}

/* An IPM_REQUEST is a call that waits for its size: its count is 1 until it moves to an IPM_ROW. */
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

/* The start of an IPM_THREAD record. */
struct ipm_activity {
  struct ipm_head head;
  ipm_number site_word, call_word;
  ipm_number since;   /* below the rank's `began` between calls */
  ipm_number ended;   /* of the last call */
  ipm_number members; /* of the last collective: the cell of an IPM_MEMBERS record, or 0 */
};

/* What the CPU clocks and the hardware counters say, or how far they moved. */
struct ipm_usage {
  uint64_t user_ns, system_ns, counters[IPM_MAX_COUNTERS];
};

/* Region 0 is the whole run. A parent's id is below its children's. */
struct ipm_region {
  struct ipm_head head;
  uint32_t parent;
  ipm_number exits, ticks;
  ipm_number entered;   /* by the main thread; 0 while it is outside */
  _Atomic double flops; /* without those of inner regions */
  struct ipm_usage spent;
  char label[];
};

enum ipm_text_id { IPM_TEXT_CALLS, IPM_TEXT_COMMAND, IPM_TEXT_SETTING };

/* An IPM_FILE or IPM_TEXT. IPM_TEXT_CALLS holds a line a call, in id order: its kind as a digit, then its name. */
struct ipm_text {
  struct ipm_head head;
  char text[];
};

/* Binary 0 is the program. */
struct ipm_binary {
  struct ipm_head head;
  uint64_t base, size, mtime_ns;
  char build_id[72];
  char path[];
};

enum { IPM_FRAME_OFFSET_BITS = 48 };

struct ipm_stack {
  struct ipm_head head;
  uint64_t depth;
  uint64_t frames[]; /* a binary's id above an offset in it */
};

struct ipm_members {
  struct ipm_head head;
  uint32_t count;
  struct ipm_run {
    int32_t first, last, step;
  } runs[IPM_MAX_RUNS];
};

struct ipm_timeline {
  uint64_t bin_ticks, bin_ms;
  uint64_t ticks[IPM_TIME_BINS][IPM_PARTS];
};

/* Folded rows speak for themselves; these losses leave no row. */
enum ipm_loss {
  IPM_LOST_STACKS,
  IPM_LOST_REGIONS,
  IPM_LOST_NESTING,
  IPM_LOST_LABELS,
  IPM_LOST_FILES,
  IPM_LOST_CALLS,
  IPM_LOSSES
};

/* What rank 0 decides for the whole job. */
struct ipm_identity {
  char cookie[32], user[64];
  int32_t hosts;
};

struct ipm_rank {
  _Alignas(IPM_CELL_BYTES) char magic[8];
  uint32_t format;
  uint32_t main_thread;
  ipm_number used_bytes;
  uint64_t spool_stops_at; /* where the store goes on in memory alone, or 0 */
  struct ipm_identity job;
  int32_t rank, ranks, pid, omp_threads;
  uint64_t began_epoch_ns;
  uint64_t began, ended, init_ticks; /* `ended` is 0 until MPI is finalised */
  ipm_number paused_ticks, paused_since;
  double ns_per_tick, call_cost_ticks;
  uint64_t peak_kib;
  ipm_number lost[IPM_LOSSES];
  char host[72], machine[72], scheduler_job[64], mpi_library[128];
  char counter_names[IPM_MAX_COUNTERS][64];
  struct ipm_timeline timeline;
  /* The main thread's wait for a CPU, up to `began` and up to `ended`; 0 if unknown. */
  uint64_t queued_before_ns, queued_ns;
};
