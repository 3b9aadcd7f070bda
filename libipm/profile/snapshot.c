#include "profile/snapshot.h"

#include <sys/mman.h>

#define IS_ENDED(array) (memchr(array, '\0', sizeof(array)) != NULL)

static const char DAMAGED[] = "its contents are damaged";

const char *ipm_snapshot_check_header(const void *store, size_t bytes) {
  const struct ipm_rank *rank = store;
  if (bytes < offsetof(struct ipm_rank, main_thread)) return "it is empty or cut short";
  if (memcmp(rank->magic, IPM_SPOOL_MAGIC, sizeof rank->magic) != 0) return "it is no spool file";
  if (rank->format != IPM_SPOOL_FORMAT) return "its format version is unknown to this release of IPM";
  if (bytes < sizeof *rank) return "it is cut short";
  bool is_sound = IS_ENDED(rank->job.cookie) && IS_ENDED(rank->job.user) && IS_ENDED(rank->host) &&
                  IS_ENDED(rank->machine) && IS_ENDED(rank->scheduler_job) && IS_ENDED(rank->mpi_library) &&
                  rank->rank >= 0 && rank->rank < rank->ranks;
  for (int at = 0; at < IPM_MAX_COUNTERS; at++) is_sound &= IS_ENDED(rank->counter_names[at]);
  if (!is_sound) return DAMAGED;
  if (!rank->began) return "the rank died while MPI was starting";
  return rank->ns_per_tick > 1e-3 && rank->ns_per_tick < 1e6 && rank->call_cost_ticks >= 0 &&
                 rank->call_cost_ticks < 1e9 && rank->timeline.bin_ticks && rank->timeline.bin_ticks < 1ULL << 56
             ? NULL
             : DAMAGED;
}

static bool text_fits(const struct ipm_head *head, size_t offset) {
  size_t bytes = (size_t)head->cells * IPM_CELL_BYTES;
  return offset < bytes && memchr((const char *)head + offset, '\0', bytes - offset);
}

static bool record_is_whole(const struct ipm_head *head, enum ipm_record_type type) {
  size_t bytes = (size_t)head->cells * IPM_CELL_BYTES;
  switch (type) {
    case IPM_REGION:
      return text_fits(head, offsetof(struct ipm_region, label));
    case IPM_FILE:
    case IPM_TEXT:
      return text_fits(head, offsetof(struct ipm_text, text));
    case IPM_BINARY:
      return text_fits(head, offsetof(struct ipm_binary, path)) &&
             IS_ENDED(((const struct ipm_binary *)head)->build_id);
    case IPM_STACK:
      return ((const struct ipm_stack *)head)->depth <= (bytes - sizeof(struct ipm_stack)) / sizeof(uint64_t);
    case IPM_MEMBERS:
      return bytes >= sizeof(struct ipm_members) && ((const struct ipm_members *)head)->count <= IPM_MAX_RUNS;
    default:
      return type < IPM_RECORD_TYPES;
  }
}

/* Counts the records of each type, and lists them once the lists have room. Another thread may be adding more. */
static bool visit_records(struct ipm_snapshot *snapshot, const size_t room[IPM_RECORD_TYPES]) {
  for (size_t at = sizeof *snapshot->rank; at < snapshot->bytes;) {
    const struct ipm_head *head = (const void *)((const char *)snapshot->rank + at);
    enum ipm_record_type type = atomic_load_explicit(&head->type, memory_order_acquire);
    at += (size_t)head->cells * IPM_CELL_BYTES;
    if (!head->cells || at > snapshot->bytes || !record_is_whole(head, type)) return false;
    /* An empty or spare row gets room all the same: if it filled meanwhile, it would take that of the last. */
    if (type == IPM_REQUEST || (type == IPM_UNFINISHED && !room)) type = IPM_ROW;
    if (type == IPM_UNFINISHED) continue;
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
  void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  snapshot->memory_bytes = bytes;
  return snapshot->memory = memory == MAP_FAILED ? NULL : memory;
}

static const char *list_records(struct ipm_snapshot *snapshot) {
  size_t room[IPM_RECORD_TYPES], total = 0;
  if (!visit_records(snapshot, NULL)) return DAMAGED;
  for (int type = 0; type < IPM_RECORD_TYPES; type++) total += room[type] = snapshot->records[type].count;
  if (!room[IPM_REGION] || !room[IPM_BINARY]) return DAMAGED;
  snapshot->regions = take_memory(snapshot, room[IPM_REGION] * sizeof *snapshot->regions + total * sizeof(void *));
  if (!snapshot->regions) return "memory ran out";
  const void **items = (const void **)(snapshot->regions + room[IPM_REGION]);
  for (int type = 0; type < IPM_RECORD_TYPES; items += room[type++])
    snapshot->records[type] = (struct ipm_list){items, 0};
  return visit_records(snapshot, room) ? NULL : DAMAGED;
}

static bool read_call_names(struct ipm_snapshot *snapshot, const char *line) {
  size_t id = 0;
  for (const char *end; (end = strchr(line, '\n')); line = end + 1) {
    int kind = line[0] - '0', length = (int)(end - line - 1);
    if (id == IPM_MAX_CALLS || kind < IPM_KIND_MPI || kind > IPM_KIND_META || length < 1 || length > 64) return false;
    snapshot->calls[id++] = (struct ipm_call_name){line + 1, length, kind};
  }
  return true;
}

static bool read_texts(struct ipm_snapshot *snapshot) {
  for (size_t at = 0; at < snapshot->records[IPM_TEXT].count; at++) {
    const struct ipm_text *text = snapshot->records[IPM_TEXT].items[at];
    if (text->head.id == IPM_TEXT_COMMAND) snapshot->command = text->text;
    if (text->head.id == IPM_TEXT_CALLS && !read_call_names(snapshot, text->text)) return false;
  }
  return true;
}

static bool ids_count_from(const struct ipm_list *list, uint32_t first) {
  for (size_t at = 0; at < list->count; at++)
    if (((const struct ipm_head *)list->items[at])->id != first + at) return false;
  return true;
}

static bool build_region_tree(struct ipm_snapshot *snapshot) {
  struct ipm_region_node *nodes = snapshot->regions;
  uint32_t count = snapshot->records[IPM_REGION].count;
  for (uint32_t id = 0; id < count; id++) {
    nodes[id].record = snapshot->records[IPM_REGION].items[id];
    if (id && nodes[id].record->parent >= id) return false;
    nodes[id].position = id ? nodes[nodes[id].record->parent].position + 1 : 0; /* its depth, for now */
    if (nodes[id].position > IPM_MAX_NESTING) return false;
  }
  for (uint32_t id = count; id--;) {
    nodes[id].size++;
    if (!id) break;
    struct ipm_region_node *parent = &nodes[nodes[id].record->parent];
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
  return true;
}

/* A spool read while it grew, or one that could not grow, may refer to records that it lacks. */
static bool key_is_known(const struct ipm_snapshot *snapshot, uint64_t site_word, uint64_t call_word) {
  enum ipm_kind kind = ipm_snapshot_call(snapshot, call_word)->kind;
  return kind && ipm_region_in(call_word) < snapshot->records[IPM_REGION].count &&
         ipm_peer_in(call_word) >= IPM_FOREIGN_PEER && ipm_peer_in(call_word) < snapshot->rank->ranks &&
         (!ipm_is_io(kind) || ipm_object_in(site_word) <= snapshot->records[IPM_FILE].count);
}

static bool rows_are_sound(struct ipm_snapshot *snapshot) {
  struct ipm_list *rows = &snapshot->records[IPM_ROW];
  size_t kept = 0;
  for (size_t at = 0; at < rows->count; at++) {
    const struct ipm_row *row = rows->items[at];
    if (key_is_known(snapshot, row->site_word, row->call_word))
      rows->items[kept++] = row;
    else if (row->head.type == IPM_ROW)
      return false;
  }
  rows->count = kept;
  return true;
}

const char *ipm_snapshot_open(struct ipm_snapshot *snapshot, const void *store, size_t bytes) {
  memset(snapshot, 0, offsetof(struct ipm_snapshot, room));
  const char *fault = ipm_snapshot_check_header(store, bytes);
  if (fault) return fault;
  const struct ipm_rank *rank = snapshot->rank = store;
  snapshot->command = "";
  snapshot->bytes = atomic_load_explicit(&rank->used_bytes, memory_order_acquire);
  if (snapshot->bytes > bytes && rank->spool_stops_at) snapshot->bytes = rank->spool_stops_at;
  if (snapshot->bytes > bytes) return "it is cut short";
  if (snapshot->bytes % IPM_CELL_BYTES) return DAMAGED;
  if ((fault = list_records(snapshot))) return fault;
  bool is_sound =
      ids_count_from(&snapshot->records[IPM_REGION], 0) && ids_count_from(&snapshot->records[IPM_FILE], 1) &&
      ids_count_from(&snapshot->records[IPM_BINARY], 0) && ids_count_from(&snapshot->records[IPM_STACK], 0) &&
      read_texts(snapshot) && build_region_tree(snapshot) && rows_are_sound(snapshot);
  return is_sound ? NULL : DAMAGED;
}

void ipm_snapshot_close(struct ipm_snapshot *snapshot) {
  if (snapshot->memory) munmap(snapshot->memory, snapshot->memory_bytes);
  snapshot->memory = NULL;
}

uint64_t ipm_snapshot_ticks_in_call(const struct ipm_snapshot *snapshot, const struct ipm_activity *thread) {
  uint64_t since = ipm_get(&thread->since);
  bool is_in_call = snapshot->state != IPM_TASK_FINISHED && since >= snapshot->rank->began &&
                    key_is_known(snapshot, ipm_get(&thread->site_word), ipm_get(&thread->call_word));
  if (!is_in_call) return 0;
  return snapshot->ended > since ? snapshot->ended - since : 1;
}

const struct ipm_members *ipm_snapshot_members(const struct ipm_snapshot *snapshot, uint64_t cell) {
  for (size_t at = 0; at < snapshot->records[IPM_MEMBERS].count; at++) {
    const char *members = snapshot->records[IPM_MEMBERS].items[at];
    if ((uint64_t)(members - (const char *)snapshot->rank) / IPM_CELL_BYTES == cell) return (const void *)members;
  }
  return NULL;
}
