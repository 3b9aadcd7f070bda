/* Random stacks fill a tree many times over. No time is lost, and what came early or often keeps its place. */
#include "modules/sampling/tree.h"
#include "rank.h"

enum { SAMPLES = 100000, HOT_FUNCTION = 1 << 20, LATE = 2000 };

static struct ipm_sample_tree tree = {.room = IPM_OTHER_TREE_NODES};

static void add(uint64_t function, uint64_t instruction, size_t depth, uint64_t micros) {
  struct ipm_sample sample = {.root = ipm_frame_word(IPM_FRAME_REGION, depth ? random_below(3) : 0),
                              .function = ipm_frame_word(IPM_FRAME_FUNCTION, function),
                              .detail = ipm_frame_word(IPM_FRAME_INSTRUCTION, instruction),
                              .depth = depth};
  for (size_t at = 0; at < depth; at++) sample.callers[at] = 1 + random_below(4);
  ipm_sample_tree_add(&tree, &sample, micros);
}

int main(void) {
  uint64_t total = 0, hot = 0, found = 0, found_hot = 0, full = 0;
  start_rank(1);
  while (tree.used < IPM_OTHER_TREE_NODES / 3) add(random_below(3000), random_below(100), 1, 0);
  for (int at = 0; at < SAMPLES; at++) {
    uint64_t micros = 3000 + random_below(2000);
    total += micros;
    if (at < LATE && at % 10) {
      hot += micros;
      add(HOT_FUNCTION, HOT_FUNCTION + random_below(5), 0, micros);
    } else {
      add(random_below(3000), random_below(100), 1 + random_below(at < LATE ? 1 : IPM_SAMPLE_DEPTH), micros);
    }
  }
  const struct ipm_list *records = &own_snapshot()->records[IPM_SAMPLES];
  for (size_t number = 0; number < records->count * IPM_NODES_PER_RECORD; number++) {
    const struct ipm_samples *record = records->items[number / IPM_NODES_PER_RECORD];
    const struct ipm_sample_node *node = &record->nodes[number % IPM_NODES_PER_RECORD];
    CHECK((node->state != 0) == (number < tree.used) && ipm_node_parent(node->state) <= number);
    found += ipm_node_micros(node->state);
    full += ipm_frame_tag_in(node->frame) == IPM_FRAME_FULL;
    if (node->frame - ipm_frame_word(IPM_FRAME_INSTRUCTION, HOT_FUNCTION) < 5)
      found_hot += ipm_node_micros(node->state);
  }
  CHECK(found == total && tree.used <= tree.room && full == 3 && found_hot > hot - 30000);
}
