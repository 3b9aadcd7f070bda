/* A thread's samples: a tree of stacks, with CPU time at its nodes. Part of the spool's format; see records.h. */
#pragma once

#include "store/row.h"

/* A frame is a tag above a value of 48 bits. For the first three tags the value is an offset in a binary, and for the
 * fourth a line of a script's function; the id of the binary or function is added to the tag. */
enum { IPM_FRAME_OFFSET_BITS = 48, IPM_FRAME_ID_MASK = 0xfff };
enum ipm_frame_tag {
  IPM_FRAME_RETURN = 0,
  IPM_FRAME_FUNCTION = 0x1000,    /* the start of the one that was running */
  IPM_FRAME_INSTRUCTION = 0x2000, /* where in that */
  IPM_FRAME_SCRIPT = 0x3000,
  IPM_FRAME_REGION = 0xf000, /* a root */
  IPM_FRAME_REGION_ASIDE,    /* a root of what another thread did while the main one was in a call */
  IPM_FRAME_CALL,            /* by its id */
  IPM_FRAME_KERNEL,
  IPM_FRAME_GAP,      /* callers that the walk did not reach */
  IPM_FRAME_FULL,     /* callers for which the tree had no room */
  IPM_FRAME_UNKNOWN,  /* code that lies in no file */
  IPM_FRAME_PROFILER, /* our own work on a call */
};

static inline uint64_t ipm_frame_word(unsigned tag, uint64_t value) {
  return (uint64_t)tag << IPM_FRAME_OFFSET_BITS | value;
}
static inline unsigned ipm_frame_tag_in(uint64_t frame) { return frame >> IPM_FRAME_OFFSET_BITS; }
static inline uint64_t ipm_frame_value_in(uint64_t frame) { return frame % (1ULL << IPM_FRAME_OFFSET_BITS); }

/* Nodes count from 1, through all of a thread's records. A parent comes before its children, and a root has parent 0.
 */
struct ipm_sample_node {
  uint64_t frame;
  /* From the lowest bits up, micros:41 parent:13 check:10; 0 in a node that is not in use. One store changes it, so the
   * check holds at any instant. */
  ipm_number state;
};

enum { IPM_MICROS_BITS = 41, IPM_PARENT_BITS = 13, IPM_NODES_PER_RECORD = 255 };

static inline uint64_t ipm_node_micros(uint64_t state) { return state % (1ULL << IPM_MICROS_BITS); }
static inline uint32_t ipm_node_parent(uint64_t state) { return (state >> IPM_MICROS_BITS) % (1U << IPM_PARENT_BITS); }

/* The check is a remainder, which any one flipped bit changes. */
static inline uint64_t ipm_node_state(uint64_t frame, uint32_t parent, uint64_t micros) {
  const uint64_t prime = 1021, low = (uint64_t)parent << IPM_MICROS_BITS | micros;
  return ((frame % prime + low % prime) % prime + 1) << (IPM_MICROS_BITS + IPM_PARENT_BITS) | low;
}

/* An IPM_SAMPLES. Its id is the thread's number in the census. */
struct ipm_samples {
  struct ipm_head head;
  uint64_t unused;
  struct ipm_sample_node nodes[IPM_NODES_PER_RECORD];
};
