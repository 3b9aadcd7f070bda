#include "profile/snapshot.h"

#include <stdlib.h>
#include <sys/mman.h>

#include "base/memory.h"
#include "profile/record_checks.h"

/* Counts the records of each type, and lists them once the lists have room. Another thread may be adding more. */
static bool visit_records(struct ipm_snapshot *snapshot, const size_t room[IPM_RECORD_TYPES]) {
  for (size_t at = sizeof *snapshot->store; at < snapshot->bytes;) {
    const struct ipm_head *head = (const void *)((const char *)snapshot->store + at);
    unsigned type = atomic_load_explicit(&head->type, memory_order_acquire);
    at += (size_t)head->cells * IPM_CELL_BYTES;
    if (!head->cells || at > snapshot->bytes || !ipm_record_is_sound(head, type)) return false;
    /* An empty or reserved row gets room all the same: if it filled meanwhile, it would take that of the last. */
    if (type == IPM_REQUEST || (type == IPM_UNFINISHED && !room)) type = IPM_ROW;
    if (type == IPM_UNFINISHED || type >= IPM_RECORD_TYPES) continue;
    if (room && type == IPM_ROW && !ipm_get(&((const struct ipm_row *)head)->count)) continue;
    struct ipm_list *list = &snapshot->records[type];
    if (!room)
      list->count++;
    else if (list->count < room[type])
      list->items[list->count++] = head;
  }
  return true;
}

static void *take_memory(struct ipm_snapshot *snapshot, size_t bytes) {
  if (bytes <= sizeof snapshot->room) return memset(snapshot->room, 0, bytes);
  snapshot->memory_bytes = bytes;
  return snapshot->memory = ipm_pages(bytes);
}

static const char *list_records(struct ipm_snapshot *snapshot) {
  size_t room[IPM_RECORD_TYPES], total = 0;
  if (!visit_records(snapshot, NULL)) return ipm_damaged;
  for (int type = 0; type < IPM_RECORD_TYPES; type++) total += room[type] = snapshot->records[type].count;
  snapshot->regions = take_memory(snapshot, room[IPM_REGION] * sizeof *snapshot->regions + total * sizeof(void *));
  if (!snapshot->regions) return "memory ran out";
  const void **items = (const void **)(snapshot->regions + room[IPM_REGION]);
  for (int type = 0; type < IPM_RECORD_TYPES; items += room[type++])
    snapshot->records[type] = (struct ipm_list){items, 0};
  return visit_records(snapshot, room) ? NULL : ipm_damaged;
}

static uint32_t id_at(const struct ipm_list *list, size_t at) { return ((const struct ipm_head *)list->items[at])->id; }

static const void *record_with_id(const struct ipm_list *list, uint32_t id) {
  for (size_t at = 0; at < list->count; at++)
    if (id_at(list, at) == id) return list->items[at];
  return NULL;
}

static bool ids_count_from(const struct ipm_list *list, uint32_t first) {
  for (size_t at = 0; at < list->count; at++)
    if (id_at(list, at) != first + at) return false;
  return true;
}

static int by_id_and_place(const void *a, const void *b) {
  const struct ipm_head *left = *(const struct ipm_head *const *)a, *right = *(const struct ipm_head *const *)b;
  return left->id != right->id ? (left->id > right->id) - (left->id < right->id) : (left > right) - (left < right);
}

static void list_texts(struct ipm_snapshot *snapshot) {
  struct ipm_list *all = &snapshot->records[IPM_TEXT];
  qsort(all->items, all->count, sizeof *all->items, by_id_and_place);
  for (size_t at = 0; at < all->count && id_at(all, at) < IPM_TEXT_IDS; at++) {
    struct ipm_list *list = &snapshot->texts[id_at(all, at)];
    if (!list->count++) list->items = &all->items[at];
  }
}

const char *ipm_snapshot_text(const struct ipm_snapshot *snapshot, enum ipm_text_id list, size_t at) {
  return at < snapshot->texts[list].count ? ((const struct ipm_text *)snapshot->texts[list].items[at])->text : "";
}

size_t ipm_snapshot_find_text(const struct ipm_snapshot *snapshot, enum ipm_text_id list, const char *text) {
  size_t at = 0;
  while (at < snapshot->texts[list].count && strcmp(ipm_snapshot_text(snapshot, list, at), text) != 0) at++;
  return at;
}

/* A part's time becomes the attribute NAME_s, which must differ from the other attributes of <perf>. */
static bool parts_are_sound(const struct ipm_snapshot *snapshot) {
  static const char taken[][10] = {"init", "paused", "queued", "call_cost"};
  size_t count = snapshot->texts[IPM_TEXT_PART].count;
  if (!count || count > IPM_MAX_PARTS) return false;
  for (size_t part = 0; part < count; part++) {
    const char *name = ipm_snapshot_text(snapshot, IPM_TEXT_PART, part);
    if (!ipm_is_identifier(name) || ipm_snapshot_find_text(snapshot, IPM_TEXT_PART, name) != part) return false;
  }
  for (size_t at = 0; at < IPM_LENGTH(taken); at++)
    if (ipm_snapshot_find_text(snapshot, IPM_TEXT_PART, taken[at]) < count) return false;
  return true;
}

static bool calls_are_sound(const struct ipm_snapshot *snapshot) {
  const struct ipm_call_table *table = snapshot->call_table;
  const struct ipm_list *texts = snapshot->texts;
  for (const struct ipm_call_info *call = table->calls; call < table->calls + table->count; call++)
    if (call->family >= texts[IPM_TEXT_FAMILY].count || call->part >= texts[IPM_TEXT_PART].count) return false;
  return texts[IPM_TEXT_FAMILY].count <= IPM_MAX_FAMILIES && texts[IPM_TEXT_COUNTER].count <= IPM_MAX_COUNTERS;
}

static bool list_regions(struct ipm_snapshot *snapshot) {
  struct ipm_region_node *nodes = snapshot->regions;
  uint32_t count = snapshot->records[IPM_REGION].count;
  for (uint32_t id = 0; id < count; id++) {
    nodes[id].record = snapshot->records[IPM_REGION].items[id];
    nodes[id].parent = nodes[id].record->parent;
    if (id && nodes[id].parent >= id) return false;
    nodes[id].position = id ? nodes[nodes[id].parent].position + 1 : 0; /* its depth, for now */
    if (nodes[id].position > IPM_MAX_NESTING) return false;
  }
  for (size_t at = 0; at < snapshot->records[IPM_REGION_TIME].count; at++) {
    const struct ipm_region_time *time = snapshot->records[IPM_REGION_TIME].items[at];
    if (time->region >= count) return false;
    if (time->head.id == snapshot->rank->main_thread) nodes[time->region].time = time;
  }
  return count > 0;
}

static void link_regions(struct ipm_region_node *nodes, uint32_t count) {
  for (uint32_t id = count; id--;) {
    nodes[id].size++;
    if (!id) break;
    struct ipm_region_node *parent = &nodes[nodes[id].parent];
    parent->size += nodes[id].size;
    parent->children++;
    nodes[id].next_sibling = parent->first_child;
    parent->first_child = id;
  }
  for (uint32_t id = 0; id < count; id++) {
    uint32_t next = nodes[id].position + 1;
    for (uint32_t child = nodes[id].first_child; child; child = nodes[child].next_sibling) {
      nodes[child].position = next;
      next += nodes[child].size;
    }
  }
}

bool ipm_snapshot_knows_key(const struct ipm_snapshot *snapshot, uint64_t site_word, uint64_t call_word) {
  if (ipm_call_in(call_word) >= snapshot->call_table->count) return false;
  enum ipm_record_type object = ipm_snapshot_call(snapshot, call_word)->file_access ? IPM_FILE : IPM_COMMUNICATOR;
  return ipm_region_in(call_word) < snapshot->records[IPM_REGION].count && ipm_peer_in(call_word) >= IPM_FOREIGN_PEER &&
         ipm_peer_in(call_word) < snapshot->rank->ranks && ipm_object_in(site_word) <= snapshot->records[object].count;
}

bool ipm_snapshot_knows_frame(const struct ipm_snapshot *snapshot, uint64_t frame) {
  unsigned id = ipm_frame_tag_in(frame) & IPM_FRAME_ID_MASK, kind = ipm_frame_tag_in(frame) - id;
  return kind <= IPM_FRAME_SCRIPT &&
         id < snapshot->records[kind == IPM_FRAME_SCRIPT ? IPM_SCRIPT_FUNCTION : IPM_BINARY].count;
}

uint32_t ipm_snapshot_file(const struct ipm_snapshot *snapshot, uint64_t site_word, uint64_t call_word) {
  return ipm_snapshot_call(snapshot, call_word)->file_access ? ipm_object_in(site_word) : 0;
}

const struct ipm_communicator *ipm_snapshot_communicator(const struct ipm_snapshot *snapshot, uint64_t site_word,
                                                         uint64_t call_word) {
  uint32_t id = ipm_snapshot_call(snapshot, call_word)->file_access ? 0 : ipm_object_in(site_word);
  return id ? snapshot->records[IPM_COMMUNICATOR].items[id - 1] : NULL;
}

/* Rows are reserved in advance and requests are used again, so either may name a record that comes after it. */
static bool keep_known_rows(struct ipm_snapshot *snapshot, bool lacks_later_records) {
  struct ipm_list *rows = &snapshot->records[IPM_ROW];
  size_t kept = 0;
  for (size_t at = 0; at < rows->count; at++) {
    const struct ipm_row *row = rows->items[at];
    if (ipm_snapshot_knows_key(snapshot, row->site_word, row->call_word))
      rows->items[kept++] = row;
    else if (row->head.type == IPM_ROW && !lacks_later_records)
      return false;
  }
  rows->count = kept;
  return true;
}

static const char *read_records(struct ipm_snapshot *snapshot, bool lacks_later_records) {
  const struct ipm_list *records = snapshot->records;
  snapshot->rank = record_with_id(&records[IPM_RANK], 0);
  snapshot->call_table = record_with_id(&records[IPM_CALL_TABLE], 0);
  if (!snapshot->rank || !snapshot->call_table) return ipm_damaged;
  if (!snapshot->rank->began) return "the rank died while MPI was starting";
  snapshot->timeline = record_with_id(&records[IPM_TIMELINE], snapshot->rank->main_thread);
  list_texts(snapshot);
  size_t trait = ipm_snapshot_find_text(snapshot, IPM_TEXT_TRAIT, "collective");
  snapshot->collective = trait < snapshot->texts[IPM_TEXT_TRAIT].count && trait < 32 ? 1U << trait : 0;
  qsort(records[IPM_SAMPLES].items, records[IPM_SAMPLES].count, sizeof(void *), by_id_and_place);
  bool is_sound = snapshot->timeline && records[IPM_BINARY].count && ids_count_from(&records[IPM_REGION], 0) &&
                  ids_count_from(&records[IPM_FILE], 1) && ids_count_from(&records[IPM_COMMUNICATOR], 1) &&
                  ids_count_from(&records[IPM_BINARY], 0) && ids_count_from(&records[IPM_STACK], 0) &&
                  ids_count_from(&records[IPM_SCRIPT_FUNCTION], 0) && parts_are_sound(snapshot) &&
                  calls_are_sound(snapshot) && list_regions(snapshot) && keep_known_rows(snapshot, lacks_later_records);
  if (is_sound) link_regions(snapshot->regions, records[IPM_REGION].count);
  return is_sound ? NULL : ipm_damaged;
}

const char *ipm_snapshot_open(struct ipm_snapshot *snapshot, const void *store, size_t bytes, bool may_grow) {
  memset(snapshot, 0, offsetof(struct ipm_snapshot, room));
  const struct ipm_store_header *header = snapshot->store = store;
  const char *fault = ipm_header_fault(header, bytes);
  if (fault) return fault;
  snapshot->bytes = atomic_load_explicit(&header->used_bytes, memory_order_acquire);
  /* The rank itself has all records; its spool has those up to where it stopped growing. */
  if (bytes != SIZE_MAX && header->spool_stops_at) snapshot->bytes = header->spool_stops_at;
  if (snapshot->bytes > bytes) return ipm_cut_short;
  if (snapshot->bytes % IPM_CELL_BYTES) return ipm_damaged;
  fault = list_records(snapshot);
  return fault ? fault : read_records(snapshot, may_grow || snapshot->bytes == header->spool_stops_at);
}

void ipm_snapshot_close(struct ipm_snapshot *snapshot) {
  if (snapshot->memory) munmap(snapshot->memory, snapshot->memory_bytes);
  snapshot->memory = NULL;
}
