/* Format 1 had one large header in place of the records for the rank, its timeline and its counters' names. It knew
 * calls only by name, kept a region's time in the region, and gave a collective's row the size of its communicator.
 * It had no seals. This checks only what it reads; the snapshot checks the result. */
#include "collect/recover/spool_1.h"

#include <err.h>
#include <stdlib.h>

#include "profile/record_checks.h"
#include "store/call_table.h"

enum type_1 { UNFINISHED, ROW, REQUEST, THREAD, REGION, FILE_NAME, BINARY, STACK, MEMBERS, TEXT };
enum text_1 { CALLS, COMMAND, SETTING };
enum { PARTS_1 = 3, CALLS_1 = 1024, RUNS_1 = 9 };

struct header_1 {
  _Alignas(IPM_CELL_BYTES) char magic[8];
  uint32_t format, main_thread;
  uint64_t used_bytes, spool_stops_at;
  struct ipm_identity job;
  int32_t hosts, rank, ranks, pid, omp_threads;
  uint64_t began_epoch_ns, began, ended, init_ticks, paused_ticks, paused_since;
  double ns_per_tick, call_cost_ticks;
  uint64_t peak_kib, lost[6];
  char host[72], machine[72], scheduler_job[64], mpi_library[128], counter_names[8][64];
  uint64_t bin_ticks, bin_ms, bins[64][PARTS_1];
  uint64_t queued_before_ns, queued_ns;
};

struct head_1 {
  uint16_t type, cells;
  uint32_t id;
};

struct region_1 {
  struct head_1 head;
  uint32_t parent;
  uint64_t exits, ticks, entered;
  double flops;
  struct ipm_usage spent;
  char label[];
};

struct thread_1 {
  struct head_1 head;
  uint64_t site_word, call_word, since, ended, members_cell;
};

struct members_1 {
  struct head_1 head;
  uint32_t count;
  struct ipm_run runs[RUNS_1];
};

struct upgrade {
  const struct header_1 *old;
  size_t old_bytes, used, room;
  char *store;
  uint16_t id_of_call[CALLS_1]; /* in the present table, plus 1 */
  uint32_t communicator_count;
};

/* The result is valid until the next. */
static void *append(struct upgrade *upgrade, enum ipm_record_type type, uint32_t id, const void *record, size_t bytes) {
  size_t length = bytes + -bytes % IPM_CELL_BYTES;
  if (upgrade->used + length > upgrade->room) {
    char *larger = aligned_alloc(IPM_CELL_BYTES, upgrade->room = 2 * (upgrade->used + length));
    if (!larger) errx(2, "memory ran out");
    if (upgrade->store) memcpy(larger, upgrade->store, upgrade->used);
    free(upgrade->store);
    upgrade->store = larger;
  }
  struct ipm_head *head = memset(upgrade->store + upgrade->used, 0, length);
  if (record) memcpy(head, record, bytes);
  *head = (struct ipm_head){.type = type, .cells = length / IPM_CELL_BYTES, .id = id};
  upgrade->used += length;
  return head;
}

static void append_text(struct upgrade *upgrade, enum ipm_text_id list, const char *text, size_t length) {
  memcpy(((struct ipm_text *)append(upgrade, IPM_TEXT, list, NULL, sizeof(struct ipm_text) + length + 1))->text, text,
         length);
}

static void append_call_table(struct upgrade *upgrade) {
  struct ipm_call_table *table = append(upgrade, IPM_CALL_TABLE, 0, NULL, sizeof *table + sizeof ipm_call_table);
  table->count = IPM_CALL_COUNT;
  memcpy(table->calls, ipm_call_table, sizeof ipm_call_table);
  for (enum ipm_text_id list = 0; list < IPM_TEXT_IDS; list++)
    for (const char *word = ipm_call_table_words(list); *word; word += strlen(word) + 1)
      append_text(upgrade, list, word, strlen(word));
}

#define KEPT(field) .field = old->field
#define COPY(field) memcpy(rank.field, old->field, sizeof old->field)

static void append_header(struct upgrade *upgrade, const struct header_1 *old) {
  struct ipm_rank rank = {KEPT(job),        KEPT(rank),           KEPT(ranks),        KEPT(hosts),
                          KEPT(pid),        KEPT(omp_threads),    KEPT(main_thread),  KEPT(queued_before_ns),
                          KEPT(queued_ns),  KEPT(began_epoch_ns), KEPT(began),        KEPT(ended),
                          KEPT(init_ticks), KEPT(paused_ticks),   KEPT(paused_since), KEPT(call_cost_ticks),
                          KEPT(peak_kib)};
  if (old->ns_per_tick > 0) ipm_coded_real_set(&rank.ns_per_tick, old->ns_per_tick);
  for (size_t loss = 0; loss < IPM_LENGTH(old->lost); loss++) ipm_coded_add(&rank.lost[loss], old->lost[loss]);
  COPY(host);
  COPY(machine);
  COPY(scheduler_job);
  COPY(mpi_library);
  append(upgrade, IPM_UNFINISHED, 0, NULL, sizeof(struct ipm_store_header));
  append(upgrade, IPM_RANK, 0, &rank, sizeof rank);
  append_call_table(upgrade);
  for (size_t at = 0; at < IPM_LENGTH(old->counter_names) && old->counter_names[at][0]; at++)
    append_text(upgrade, IPM_TEXT_COUNTER, old->counter_names[at],
                strnlen(old->counter_names[at], sizeof *old->counter_names));

  static const uint8_t parts[PARTS_1] = {IPM_PART_MPI, IPM_PART_IO, IPM_PART_LBST};
  struct ipm_timeline timeline = {KEPT(bin_ticks), KEPT(bin_ms)};
  for (size_t bin = 0; bin < IPM_LENGTH(old->bins); bin++)
    for (int part = 0; part < PARTS_1; part++) timeline.ticks[bin][parts[part]] = old->bins[bin][part];
  if (rank.began) append(upgrade, IPM_TIMELINE, old->main_thread, &timeline, sizeof timeline);
}

/* Each line holds a digit and a name. Their order has hardly changed, so each search goes on from the last. */
static void read_call_names(struct upgrade *upgrade, const char *line) {
  size_t old_id = 0, id = 0;
  for (const char *end; old_id < CALLS_1 && (end = strchr(line, '\n')) && end > line; line = end + 1, old_id++)
    for (size_t tried = 0; tried < IPM_CALL_COUNT && !upgrade->id_of_call[old_id];
         tried++, id = (id + 1) % IPM_CALL_COUNT)
      if (strlen(ipm_call_table[id].name) == (size_t)(end - line - 1) &&
          memcmp(ipm_call_table[id].name, line + 1, end - line - 1) == 0)
        upgrade->id_of_call[old_id] = id + 1;
}

static uint32_t add_communicator(struct upgrade *upgrade, uint32_t size, const struct members_1 *members) {
  uint32_t runs = members ? members->count : 0, id = ++upgrade->communicator_count;
  struct ipm_communicator *record =
      append(upgrade, IPM_COMMUNICATOR, id, NULL, sizeof *record + runs * sizeof *record->runs);
  record->size = size;
  record->run_count = runs;
  if (runs) memcpy(record->runs, members->runs, runs * sizeof *record->runs);
  return id;
}

static const struct members_1 *members_at(const struct upgrade *upgrade, uint64_t cell) {
  if (!cell || cell >= (upgrade->old_bytes - sizeof(struct members_1)) / IPM_CELL_BYTES + 1) return NULL;
  const struct members_1 *members = (const void *)((const char *)upgrade->old + cell * IPM_CELL_BYTES);
  return members->head.type == MEMBERS && members->count <= RUNS_1 ? members : NULL;
}

/* The old call_word was peer:32 region:16 call:10, and then the same flags. What it cannot name stays unknown. */
static void upgrade_key(struct upgrade *upgrade, uint64_t *site_word, uint64_t *call_word,
                        const struct members_1 *members) {
  uint32_t call = upgrade->id_of_call[(*call_word >> 48) % CALLS_1], region = (uint16_t)(*call_word >> 32);
  bool is_known = call && region <= IPM_ID_MASK;
  *call_word = *call_word >> 58 << 58 |
               ipm_call_word(is_known ? call - 1 : IPM_ID_MASK, region & IPM_ID_MASK, ipm_peer_in(*call_word));
  if (is_known && !ipm_call_table[call - 1].file_access && ipm_object_in(*site_word))
    *site_word = ipm_site_word(ipm_site_in(*site_word), add_communicator(upgrade, ipm_object_in(*site_word), members));
}

static void append_region(struct upgrade *upgrade, const struct region_1 *old, size_t bytes) {
  size_t label_bytes = bytes - offsetof(struct region_1, label);
  struct ipm_region *region = append(upgrade, IPM_REGION, old->head.id, NULL, sizeof *region);
  region->parent = old->parent;
  ipm_coded_add(&region->exits, old->exits);
  if (old->flops > 0) ipm_coded_real_set(&region->flops, old->flops);
  memcpy(region->label, old->label, label_bytes < sizeof region->label ? label_bytes : sizeof region->label);
  struct ipm_region_time time = {.region = old->head.id, KEPT(ticks), KEPT(entered), KEPT(spent)};
  append(upgrade, IPM_REGION_TIME, upgrade->old->main_thread, &time, sizeof time);
}

static bool append_record(struct upgrade *upgrade, const struct head_1 *head, size_t bytes) {
  static const uint8_t unchanged[] = {[FILE_NAME] = IPM_FILE, [BINARY] = IPM_BINARY, [STACK] = IPM_STACK};
  const char *text = ((const struct ipm_text *)head)->text;
  struct ipm_row row = *(const struct ipm_row *)head;
  struct thread_1 thread = *(const struct thread_1 *)head;
  switch (head->type) {
    case ROW:
    case REQUEST:
      upgrade_key(upgrade, &row.site_word, &row.call_word, NULL);
      append(upgrade, head->type == ROW ? IPM_ROW : IPM_REQUEST, head->id, &row, sizeof row);
      return true;
    case THREAD:
      upgrade_key(upgrade, &thread.site_word, &thread.call_word, members_at(upgrade, thread.members_cell));
      append(upgrade, IPM_THREAD, head->id, &thread, sizeof(struct ipm_activity));
      return true;
    case REGION:
      if (bytes > sizeof(struct region_1)) append_region(upgrade, (const void *)head, bytes);
      return bytes > sizeof(struct region_1);
    case FILE_NAME:
    case BINARY:
    case STACK:
      append(upgrade, unchanged[head->type], head->id, head, bytes);
      return true;
    case TEXT:
      if (!memchr(text, '\0', bytes - sizeof *head)) return false;
      if (head->id == CALLS) read_call_names(upgrade, text);
      if (head->id == COMMAND) append_text(upgrade, IPM_TEXT_COMMAND, text, strlen(text));
      if (head->id == SETTING) append_text(upgrade, IPM_TEXT_SETTING, text, strlen(text));
      return true;
    default:
      return head->type == UNFINISHED || head->type == MEMBERS;
  }
}

const char *upgrade_spool_1(void **store, size_t *bytes) {
  const struct header_1 *old = *store;
  if (*bytes < offsetof(struct header_1, main_thread) || memcmp(old->magic, IPM_SPOOL_MAGIC, sizeof old->magic) != 0 ||
      old->format != 1)
    return NULL;
  if (*bytes < sizeof *old) return ipm_cut_short;
  struct upgrade upgrade = {.old = old, .old_bytes = old->spool_stops_at ? old->spool_stops_at : old->used_bytes};
  if (upgrade.old_bytes > *bytes) return ipm_cut_short;
  bool is_sound = upgrade.old_bytes % IPM_CELL_BYTES == 0;
  append_header(&upgrade, old);
  for (size_t at = sizeof *old, length; is_sound && at < upgrade.old_bytes; at += length) {
    const struct head_1 *head = (const void *)((const char *)old + at);
    length = (size_t)head->cells * IPM_CELL_BYTES;
    is_sound = length && length <= upgrade.old_bytes - at && append_record(&upgrade, head, length);
  }
  *(struct ipm_store_header *)upgrade.store =
      ipm_store_header_for(upgrade.used, old->spool_stops_at ? upgrade.used : 0);
  free(*store);
  *store = upgrade.store;
  *bytes = upgrade.used;
  return is_sound ? NULL : ipm_damaged;
}
