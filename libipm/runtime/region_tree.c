#include "runtime/region_tree.h"

#include "base/map.h"
#include "store/store.h"

static struct ipm_map by_parent_and_label, adrift_by_label;
static struct ipm_region *regions[IPM_MAX_REGIONS + 1];
static atomic_bool is_adrift[IPM_MAX_REGIONS + 1];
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
  struct ipm_region *region = id <= IPM_MAX_REGIONS ? ipm_store_append(sizeof *region + label.length + 1, id) : NULL;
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

static uint32_t adrift(struct ipm_label label) {
  uint32_t id = ipm_map_get(&adrift_by_label, label.hash);
  return is_adrift[id] ? id : 0;
}

/* The innermost region that holds both. */
static uint32_t common_ancestor(uint32_t one, uint32_t other) {
  while (one != other) {
    if (one > other)
      one = regions[one]->parent;
    else
      other = regions[other]->parent;
  }
  return one;
}

/* Whether that parent can have another child. Notes the loss if not. */
static bool has_room(uint32_t parent) {
  size_t depth = 0;
  for (uint32_t id = parent; id; id = regions[id]->parent) depth++;
  bool is_too_deep = depth == IPM_MAX_NESTING, is_full = ipm_get(&region_count) > IPM_MAX_REGIONS;
  if (is_too_deep || is_full) ipm_note_loss(is_too_deep ? IPM_LOST_NESTING : IPM_LOST_REGIONS);
  return !is_too_deep && !is_full;
}

static struct ipm_region *found_or_lost(uint32_t id) {
  if (!id) ipm_note_loss(IPM_LOST_REGIONS);
  return id ? regions[id] : NULL;
}

static uint32_t adoptable(uint32_t parent, struct ipm_label label) {
  uint32_t id = adrift(label);
  return id && common_ancestor(parent, regions[id]->parent) == parent ? id : 0;
}

static uint32_t adopt_or_add(uint32_t parent, struct ipm_label label) {
  IPM_LOCKED();
  uint32_t id = ipm_map_get(&by_parent_and_label, key_of(parent, label));
  if (!id) id = adoptable(parent, label);
  if (!id) id = add_region(parent, label);
  if (!id) return 0;
  regions[id]->parent = parent;
  ipm_map_put(&by_parent_and_label, key_of(parent, label), id);
  is_adrift[id] = false;
  return id;
}

struct ipm_region *ipm_region_inside(uint32_t parent, struct ipm_label label) {
  uint32_t id = ipm_map_get(&by_parent_and_label, key_of(parent, label));
  if (id) return regions[id];
  return adoptable(parent, label) || has_room(parent) ? found_or_lost(adopt_or_add(parent, label)) : NULL;
}

static uint32_t beside_the_way_to(uint32_t region, struct ipm_label label) {
  for (;; region = regions[region]->parent) {
    uint32_t id = ipm_map_get(&by_parent_and_label, key_of(region, label));
    if (id || !region) return id;
  }
}

static uint32_t set_adrift(uint32_t main_threads_region, struct ipm_label label) {
  IPM_LOCKED();
  uint32_t id = beside_the_way_to(main_threads_region, label);
  if (id) return id;
  if ((id = adrift(label))) {
    regions[id]->parent = common_ancestor(regions[id]->parent, main_threads_region);
  } else if ((id = add_region(main_threads_region, label))) {
    is_adrift[id] = true;
    ipm_map_put(&adrift_by_label, label.hash, id);
  }
  return id;
}

struct ipm_region *ipm_region_near(uint32_t main_threads_region, struct ipm_label label) {
  uint32_t id = beside_the_way_to(main_threads_region, label);
  if (id) return regions[id];
  id = adrift(label);
  if (id && common_ancestor(regions[id]->parent, main_threads_region) == regions[id]->parent) return regions[id];
  return id || has_room(main_threads_region) ? found_or_lost(set_adrift(main_threads_region, label)) : NULL;
}
