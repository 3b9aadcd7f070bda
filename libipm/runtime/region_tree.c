#include "runtime/region_tree.h"

#include "base/map.h"
#include "store/store.h"

static struct ipm_map by_parent_and_label;
static struct ipm_region *regions[IPM_MAX_REGIONS + 1];

static ipm_number region_count;

struct ipm_region *ipm_region_with_id(uint32_t id) {
  return regions[id];
}

/* A cut falls between UTF-8 characters. */
struct ipm_label ipm_label_of(const char *text, size_t length) {
  if (length > IPM_MAX_LABEL)
    for (length = IPM_MAX_LABEL; length > IPM_MAX_LABEL - 3 && (text[length] & 0xc0) == 0x80;) length--;
  return (struct ipm_label){text, length, ipm_hash_bytes(0, text, length)};
}

/* Needs the lock. */
static uint32_t add_region(uint32_t parent, struct ipm_label label) {
  uint32_t id = ipm_get(&region_count);
  struct ipm_region *region = id <= IPM_MAX_REGIONS ? ipm_store_append(sizeof *region, id) : NULL;
  if (!region) return 0;
  region->parent = parent;
  memcpy(region->label, label.text, label.length);
  ipm_store_publish(&region->head, IPM_REGION);
  regions[id] = region;
  ipm_add(&region_count, 1);
  return id;
}

bool ipm_region_tree_start(void) {
  IPM_LOCKED();
  add_region(0, ipm_label_of("", 0));
  return regions[0] != NULL;
}

static uint64_t key_of(uint32_t parent, struct ipm_label label) { return ipm_hash_word(label.hash, parent) | 1; }

/* Whether that parent can have another child. Notes the loss if not. */
static bool has_room(uint32_t parent) {
  size_t depth = 0;
  for (uint32_t id = parent; id; id = regions[id]->parent) depth++;
  bool is_too_deep = depth == IPM_MAX_NESTING, is_full = ipm_get(&region_count) > IPM_MAX_REGIONS;
  if (is_too_deep || is_full) ipm_note_loss(is_too_deep ? IPM_LOST_NESTING : IPM_LOST_REGIONS);
  return !is_too_deep && !is_full;
}

static uint32_t find_or_add(uint32_t parent, struct ipm_label label) {
  IPM_LOCKED();
  uint32_t id = ipm_map_get(&by_parent_and_label, key_of(parent, label));
  if (!id && (id = add_region(parent, label))) ipm_map_put(&by_parent_and_label, key_of(parent, label), id);
  if (!id) ipm_note_loss(IPM_LOST_REGIONS);
  return id;
}

struct ipm_region *ipm_region_inside(uint32_t parent, struct ipm_label label) {
  uint32_t id = ipm_map_get(&by_parent_and_label, key_of(parent, label));
  if (!id && has_room(parent)) id = find_or_add(parent, label);
  return id ? regions[id] : NULL;
}

struct ipm_region *ipm_region_near(uint32_t main_threads_region, struct ipm_label label) {
  for (uint32_t id = main_threads_region; id; id = regions[id]->parent)
    if (ipm_map_get(&by_parent_and_label, key_of(regions[id]->parent, label)) == id) return regions[id];
  return ipm_region_inside(main_threads_region, label);
}
