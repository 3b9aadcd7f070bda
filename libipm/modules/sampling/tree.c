#include "modules/sampling/tree.h"

#include "base/hash.h"
#include "store/store.h"

/* A new node is made while fewer than so many 32nds of the tree are in use. */
enum { FOR_ANY_DETAIL = 8, FOR_HOT_DETAIL = 20, FOR_CALLERS = 26, FOR_FUNCTIONS = 31, FOR_REGIONS = 32 };

/* The first samples come from the program's set-up. Room is kept for the lines of functions that prove to matter. */
enum { HOT_MICROS = 20000 };

static struct ipm_sample_node *node_at(const struct ipm_sample_tree *tree, uint32_t number) {
  return &tree->records[(number - 1) / IPM_NODES_PER_RECORD]->nodes[(number - 1) % IPM_NODES_PER_RECORD];
}

static bool add_record(struct ipm_sample_tree *tree) {
  if (!ipm_store_has_room_for(IPM_DETAIL)) return false;
  IPM_LOCKED();
  struct ipm_samples *record = ipm_store_append(sizeof *record, tree->thread);
  if (record) ipm_store_publish(&record->head, IPM_SAMPLES);
  return (tree->records[tree->used / IPM_NODES_PER_RECORD] = record) != NULL;
}

/* Its number, or 0 if it is new and there is no room. */
static uint32_t child_of(struct ipm_sample_tree *tree, uint32_t parent, uint64_t frame, unsigned share) {
  uint32_t mask = 2 * tree->room - 1, at = ipm_hash_word(parent * IPM_GOLDEN, frame) & mask;
  for (; tree->index[at]; at = (at + 1) & mask) {
    const struct ipm_sample_node *node = node_at(tree, tree->index[at]);
    if (node->frame == frame && ipm_node_parent(ipm_get(&node->state)) == parent) return tree->index[at];
  }
  if (tree->used >= tree->room / 32 * share || (tree->used % IPM_NODES_PER_RECORD == 0 && !add_record(tree))) return 0;
  struct ipm_sample_node *node = node_at(tree, ++tree->used);
  node->frame = frame;
  atomic_store_explicit(&node->state, ipm_node_state(frame, parent, 0), memory_order_release);
  return tree->index[at] = tree->used;
}

static uint32_t step_down(struct ipm_sample_tree *tree, size_t depth, uint32_t parent, uint64_t frame, unsigned share) {
  struct ipm_tree_step *step = &tree->steps[depth];
  if (!step->child || step->frame != frame || step->parent != parent)
    *step = (struct ipm_tree_step){frame, parent, child_of(tree, parent, frame, share)};
  return step->child;
}

static uint32_t by_whole_stack(struct ipm_sample_tree *tree, uint32_t node, const struct ipm_sample *sample) {
  for (size_t depth = 1; depth <= sample->depth && node; depth++)
    node = step_down(tree, depth, node, sample->callers[sample->depth - depth], FOR_CALLERS);
  return node ? child_of(tree, node, sample->function, FOR_CALLERS) : 0;
}

/* Goes down as far as there is room. */
static uint32_t by_function(struct ipm_sample_tree *tree, uint32_t node, const struct ipm_sample *sample) {
  const uint64_t frames[] = {ipm_frame_word(IPM_FRAME_FULL, 0), sample->call, sample->function};
  for (size_t at = 0; at < IPM_LENGTH(frames); at++) {
    uint32_t child = frames[at] ? child_of(tree, node, frames[at], FOR_FUNCTIONS) : node;
    if (!child) break;
    node = child;
  }
  return node;
}

static uint32_t node_for(struct ipm_sample_tree *tree, const struct ipm_sample *sample) {
  uint32_t outside = tree->used ? 1 : child_of(tree, 0, ipm_frame_word(IPM_FRAME_REGION, 0), FOR_REGIONS);
  uint32_t root = outside ? step_down(tree, 0, 0, sample->root, FOR_REGIONS) : 0;
  uint32_t function = root ? by_whole_stack(tree, root, sample) : 0;
  if (!function) return root ? by_function(tree, root, sample) : outside;
  unsigned share =
      ipm_node_micros(ipm_get(&node_at(tree, function)->state)) >= HOT_MICROS ? FOR_HOT_DETAIL : FOR_ANY_DETAIL;
  if (ipm_frame_tag_in(sample->detail) == IPM_FRAME_KERNEL) share = FOR_FUNCTIONS;
  uint32_t detail = sample->detail ? child_of(tree, function, sample->detail, share) : 0;
  return detail ? detail : function;
}

void ipm_sample_tree_add(struct ipm_sample_tree *tree, const struct ipm_sample *sample, uint64_t micros) {
  const uint64_t most = (1ULL << IPM_MICROS_BITS) - 1;
  uint32_t number = node_for(tree, sample);
  if (!number) return;
  struct ipm_sample_node *node = node_at(tree, number);
  uint64_t state = ipm_get(&node->state), sum = ipm_node_micros(state) + micros;
  ipm_set(&node->state, ipm_node_state(node->frame, ipm_node_parent(state), sum < most ? sum : most));
}
