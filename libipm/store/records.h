/* What a rank records, laid out as it lies in memory and in its spool file. This is spool format 2.
 *
 * A store is a header and then records, each a whole number of cells. Records are only appended, and get their type
 * last, so the store is readable at any instant, also after SIGKILL. Each states its type and length, and a reader
 * skips the types that it does not know. So a new type, or a new field at the end of a record of fixed length, needs no
 * new format. Any other change does, and a reader for the old one: users keep spools. */
#pragma once

#include "store/sample_nodes.h"
#include "store/seal.h"

#define IPM_SPOOL_MAGIC "IPMSPOOL"
#define IPM_UNKNOWN_TEXT "unknown"
#define IPM_NO_CALL_WORD UINT64_MAX

enum { IPM_SPOOL_FORMAT = 2, IPM_MAX_PARTS = 8, IPM_MAX_COUNTERS = 8, IPM_TIME_BINS = 64 };

/* What writers keep to, and readers have room for. */
enum {
  IPM_MAX_CALLS = 2048,
  IPM_MAX_FAMILIES = 8,
  IPM_MAX_LABEL = 255,
  IPM_MAX_NESTING = 100, /* two XML levels each; parsers stop at 256 */
};

struct ipm_store_header {
  _Alignas(IPM_CELL_BYTES) char magic[8];
  uint32_t format;
  uint32_t checksum;     /* of all records, in a part; 0 in a spool */
  uint64_t no_call_word; /* IPM_NO_CALL_WORD: read as a row, the header matches no key */
  ipm_number used_bytes;
  uint64_t spool_stops_at; /* where the store goes on in memory alone, or 0 */
};
_Static_assert(offsetof(struct ipm_store_header, no_call_word) == offsetof(struct ipm_row, call_word),
               "a free slot of a row table leads to the header");

static inline struct ipm_store_header ipm_store_header_for(uint64_t used_bytes, uint64_t spool_stops_at) {
  return (struct ipm_store_header){IPM_SPOOL_MAGIC, IPM_SPOOL_FORMAT, 0, IPM_NO_CALL_WORD, used_bytes, spool_stops_at};
}

/* New types go last. */
enum ipm_record_type {
  IPM_UNFINISHED,
  IPM_RANK,
  IPM_CALL_TABLE,
  IPM_TEXT,
  IPM_ROW,
  IPM_REQUEST,
  IPM_THREAD,
  IPM_TIMELINE,
  IPM_REGION,
  IPM_REGION_TIME,
  IPM_FILE,
  IPM_COMMUNICATOR,
  IPM_BINARY,
  IPM_STACK,
  IPM_SCHEMA,
  IPM_MODULE_ROW,
  IPM_SAMPLES,
  IPM_SCRIPT_FUNCTION,
  IPM_COMMUNICATOR_USE,
  IPM_RECORD_TYPES
};

/* Folded rows speak for themselves; these losses leave no row. */
enum ipm_loss {
  IPM_LOST_STACKS,
  IPM_LOST_REGIONS,
  IPM_LOST_NESTING,
  IPM_LOST_LABELS,
  IPM_LOST_FILES,
  IPM_LOST_CALLS,
  IPM_LOST_REQUESTS,
  IPM_LOST_LIBRARIES,
  IPM_LOST_THREADS,
  IPM_LOST_COMMUNICATORS,
  IPM_LOST_STORE,
  IPM_LOST_CENSUS,
  IPM_LOST_FUNCTIONS,
  IPM_LOSSES
};

/* The same on all ranks of a job. */
struct ipm_identity {
  char cookie[32], user[64];
};

/* The first record. */
struct ipm_rank {
  struct ipm_head head;
  struct ipm_identity job;
  int32_t rank, ranks, hosts; /* hosts are counted at the end; 0 before */
  int32_t pid, omp_threads;
  uint32_t main_thread;
  uint64_t began_epoch_ns;
  uint64_t began, ended, init_ticks; /* `ended` is 0 until MPI is finalised */
  ipm_number paused_ticks, paused_since;
  double call_cost_ticks;
  uint64_t peak_kib;
  /* The main thread's wait for a CPU, up to `began` and up to `ended`; 0 if unknown. */
  uint64_t queued_before_ns, queued_ns;
  char host[72], machine[72], scheduler_job[64], mpi_library[128];
  ipm_coded_real ns_per_tick;
  ipm_coded_count lost[16];   /* by enum ipm_loss */
  ipm_coded_real ticks_lived; /* up to the last of runtime/ticks.h */
};

enum ipm_file_access { IPM_FILE_NONE, IPM_FILE_READ, IPM_FILE_WRITE, IPM_FILE_META, IPM_FILE_ACCESSES };

/* What a call means. Its family, part and kind, and the bits of its traits, are positions in the lists below. */
struct ipm_call_info {
  char name[40];
  uint8_t family, part, kind, file_access;
  uint32_t traits;
};

struct ipm_call_table {
  struct ipm_head head;
  uint32_t count;
  struct ipm_call_info calls[]; /* by id */
};

/* The IPM_TEXT records of one id form a list. The first part is the one that holds whatever time the others leave. */
enum ipm_text_id {
  IPM_TEXT_COMMAND,
  IPM_TEXT_SETTING,
  IPM_TEXT_FAMILY,
  IPM_TEXT_PART,
  IPM_TEXT_PART_MEANING,
  IPM_TEXT_KIND,
  IPM_TEXT_TRAIT,
  IPM_TEXT_COUNTER,
  IPM_TEXT_STRAY_EXIT, /* the label of the first exit from a region that was not open; it may be empty */
  IPM_TEXT_SCRIPT,     /* the name of what an interpreter runs */
  IPM_TEXT_ACCOUNT,    /* that the scheduler charges */
  IPM_TEXT_ALLOCATION, /* by enum ipm_allocation_fact; none outside Slurm */
  IPM_TEXT_IDS
};

/* The CPUs and GPUs are those on the rank's host. What is unknown is empty. */
enum ipm_allocation_fact { IPM_PARTITION, IPM_STEP, IPM_ARRAY_TASK, IPM_CPUS, IPM_GPUS, IPM_ALLOCATION_FACTS };

/* An IPM_TEXT; an IPM_FILE with its path; or an IPM_SCRIPT_FUNCTION with its name, a line feed and the path of its
 * file. Files count from 1, and functions from 0. */
struct ipm_text {
  struct ipm_head head;
  char text[];
};

/* Kept in `since`, where any greater value is the start of a timed call. One word holds both, so that one store starts
 * a call, and no signal handler or reader of the spool sees one without the other. */
enum ipm_doing {
  IPM_IN_PROGRAM,
  IPM_IN_PROFILER, /* a call met now is IPM's own, or a signal handler's */
  IPM_IN_CALL,     /* a call met now is the wrapped library's own, or a callback's */
};

/* The call that a thread is in, or was in last. */
struct ipm_activity {
  struct ipm_head head;
  ipm_number site_word, call_word;
  ipm_number since; /* when the call began; below the rank's `began` between calls */
  ipm_number ended; /* of the last call */
};

/* What the rows of a thread must add up to. */
struct ipm_tally {
  ipm_number calls;
  ipm_number summed_bytes; /* of the rows whose bytes are a sum, and so under no seal */
  ipm_number broken_off;   /* how often a signal handler has jumped out of the recording of a call */
};

/* What a reader looks at in an IPM_THREAD. Threads count from 1. One from format 1 has no tally. */
struct ipm_thread_record {
  struct ipm_activity now;
  uint64_t unread[8];
  struct ipm_tally tally;
};

/* How one thread's time went to the parts, in bins that widen as the run goes on. */
struct ipm_timeline {
  struct ipm_head head;
  uint64_t bin_ticks, bin_ms;
  _Alignas(IPM_CELL_BYTES) uint64_t ticks[IPM_TIME_BINS][IPM_MAX_PARTS];
};

/* Region 0 is the whole run. A parent's id is below its children's. */
struct ipm_region {
  struct ipm_head head;
  uint32_t parent;
  char label[IPM_MAX_LABEL + 1];
  ipm_coded_count exits;
  ipm_coded_real flops; /* without those of inner regions */
};

/* What the CPU clocks and the counters say, or how far they moved. */
struct ipm_usage {
  uint64_t user_ns, system_ns, counters[IPM_MAX_COUNTERS];
};

/* One thread's time in one region, with the regions inside it. */
struct ipm_region_time {
  struct ipm_head head;
  uint32_t region;
  ipm_number ticks;
  ipm_number entered; /* 0 while the thread is outside */
  struct ipm_usage spent;
};

/* Communicators count from 1. */
struct ipm_communicator {
  struct ipm_head head;
  uint64_t family; /* a hash of its members, the same on all of them; 0 where only its size is known */
  uint32_t size, run_count;
  struct ipm_run {
    int32_t first, last, step;
  } runs[]; /* its members, as ranks of the world */
};

/* What the IPM_COMMUNICATOR with the same id stands for: one of the program's communicators, or several. */
struct ipm_communicator_use {
  struct ipm_head head;
  uint64_t identity; /* the sum of theirs */
  uint64_t made;     /* how many */
  uint32_t site;
  char name[128];
};

/* Binary 0 is the program. */
struct ipm_binary {
  struct ipm_head head;
  uint64_t base, size, mtime_ns;
  char build_id[72];
  char path[];
};

struct ipm_stack {
  struct ipm_head head;
  uint64_t depth;
  uint64_t frames[]; /* return addresses and lines of scripts, as sample_nodes.h has them */
};

/* A text is a terminated array of char, a real a double, an integer an int64_t, and any other a uint64_t. */
enum ipm_column_type {
  IPM_COLUMN_COUNT,
  IPM_COLUMN_INTEGER,
  IPM_COLUMN_REAL,
  IPM_COLUMN_TICKS,
  IPM_COLUMN_REGION,
  IPM_COLUMN_TEXT,
  IPM_COLUMN_NANOSECONDS,
  IPM_COLUMN_TYPES
};

/* Describes a module's own table, whose rows are the IPM_MODULE_ROW records with the same id. */
struct ipm_schema {
  struct ipm_head head;
  char name[28];
  uint32_t column_count;
  struct ipm_column {
    char name[28];
    uint16_t type, offset;
  } columns[];
};
