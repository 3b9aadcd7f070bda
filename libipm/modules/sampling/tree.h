/* One thread's tree of samples, in a fixed number of nodes. Only that thread adds to it. */
#pragma once

#include "store/records.h"

enum { IPM_MAIN_TREE_NODES = 8192, IPM_OTHER_TREE_NODES = 2048, IPM_SAMPLE_DEPTH = 96 };

struct ipm_sample {
  uint64_t root, function;
  uint64_t detail; /* the instruction or the kernel, or 0 */
  uint64_t call;   /* also among the callers, or 0 */
  size_t depth;
  uint64_t callers[IPM_SAMPLE_DEPTH]; /* innermost first */
};

struct ipm_sample_tree {
  uint32_t thread, room, used;
  struct ipm_tree_step { /* the last ones taken at each depth, since most samples share their outer frames */
    uint64_t frame;
    uint32_t parent, child;
  } steps[IPM_SAMPLE_DEPTH + 1];
  struct ipm_samples *records[IPM_MAIN_TREE_NODES / IPM_NODES_PER_RECORD + 1];
  uint16_t index[2 * IPM_MAIN_TREE_NODES]; /* only twice the room is used; 0 marks a free slot */
};

/* As the tree fills, a new stack gives up its instruction, then its callers, then its function. Its time stays. */
void ipm_sample_tree_add(struct ipm_sample_tree *tree, const struct ipm_sample *sample, uint64_t micros);
