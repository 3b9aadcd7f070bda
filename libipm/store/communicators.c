#include "store/communicators.h"

#include "base/dictionary.h"
#include "store/row_table.h"

enum { FEW_TWINS = 16, MOST_FOR_TWINS = 512, MOST_KNOWN = 1024, MOST_RECORDS = 4096, MOST_COUNTERS = 2048 };

/* Twins are the records of communicators with one family and site. */
static struct known {
  struct ipm_communicator_use *use;
  _Atomic uint32_t holders;
  uint32_t earlier_twin;
} known[MOST_KNOWN + 1];
static uint32_t record_count;

enum subject { MADE_AT, FOUND_AS, OF_SIZE, COUNT_OF };
static struct entry {
  struct key {
    uint64_t subject, family, detail;
  } key;
  uint64_t value; /* the id of the latest record, or a count */
  UT_hash_handle hh;
} * entries;

static struct entry *entry_for(struct key key, bool may_be_new) {
  struct entry *entry;
  HASH_FIND(hh, entries, &key, sizeof key, entry);
  if (entry || !may_be_new || !(entry = ipm_allocate(sizeof *entry))) return entry;
  entry->key = key;
  HASH_ADD(hh, entries, key, sizeof key, entry);
  return entry;
}

static uint32_t add_record(const struct ipm_members *members) {
  size_t bytes = offsetof(struct ipm_members, runs) + members->run_count * sizeof *members->runs;
  struct ipm_head *head = ipm_store_append(sizeof *head + bytes, record_count + 1);
  if (!head) return 0;
  memcpy(head + 1, members, bytes);
  ipm_store_publish(head, IPM_COMMUNICATOR);
  return ++record_count;
}
_Static_assert(offsetof(struct ipm_communicator, runs) == sizeof(struct ipm_head) + offsetof(struct ipm_members, runs),
               "the members are the body of a record");

static uint32_t by_size_alone(uint32_t size) {
  ipm_note_loss(IPM_LOST_COMMUNICATORS);
  bool has_room = record_count < MOST_RECORDS && ipm_store_has_room_for(IPM_DETAIL);
  struct entry *entry = entry_for((struct key){OF_SIZE, 0, size}, has_room);
  if (entry && !entry->value && has_room) entry->value = add_record(&(struct ipm_members){.size = size});
  return entry ? entry->value : 0;
}

static bool has_room(void) { return record_count < MOST_KNOWN && ipm_store_has_room_for(IPM_DETAIL); }

static uint32_t add_twin(struct entry *entry, const struct ipm_members *members,
                         const struct ipm_communicator_use *use) {
  uint32_t id = entry && has_room() ? add_record(members) : 0;
  if (!id) return by_size_alone(members->size);
  known[id].use = ipm_store_add(IPM_COMMUNICATOR_USE, id, use, sizeof *use);
  known[id].holders = 1;
  known[id].earlier_twin = entry->value;
  return entry->value = id;
}

/* The twin whose record a new communicator shares, or 0 if it gets its own. A name is worth a record, up to a point. */
static uint32_t twin_to_share(uint32_t latest) {
  uint32_t twins = 0, freed = 0;
  for (uint32_t id = latest; id; id = known[id].earlier_twin, twins++) {
    if (known[id].holders || !known[id].use) continue;
    if (!known[id].use->name[0]) return id;
    if (!freed) freed = id;
  }
  if (!latest || (twins < FEW_TWINS && has_room())) return 0;
  if (freed) return freed;
  if (record_count < MOST_FOR_TWINS && has_room() && !ipm_table_is_half_full()) return 0;
  ipm_note_loss(IPM_LOST_COMMUNICATORS);
  return latest;
}

uint32_t ipm_communicator_made(const struct ipm_members *members, uint64_t identity, uint32_t site) {
  IPM_LOCKED();
  struct entry *entry = entry_for((struct key){MADE_AT, members->family, site}, has_room());
  uint32_t id = twin_to_share(entry ? entry->value : 0);
  if (!id)
    return add_twin(entry, members, &(struct ipm_communicator_use){.identity = identity, .made = 1, .site = site});
  ipm_communicator_hold(id);
  struct ipm_communicator_use *use = known[id].use;
  if (!use) return id;
  IPM_CHANGING(&use->head);
  use->identity += identity;
  use->made++;
  return id;
}

uint32_t ipm_communicator_found(const struct ipm_members *members, uint64_t identity, const char *name) {
  IPM_LOCKED();
  struct entry *entry = entry_for((struct key){FOUND_AS, members->family, identity}, has_room());
  if (entry && entry->value) {
    ipm_communicator_hold(entry->value);
    return entry->value;
  }
  struct ipm_communicator_use use = {.identity = identity, .made = 1};
  ipm_copy_text(use.name, sizeof use.name, name);
  return add_twin(entry, members, &use);
}

void ipm_communicator_hold(uint32_t id) {
  if (id <= MOST_KNOWN) known[id].holders++;
}

void ipm_communicator_release(uint32_t id) {
  if (id <= MOST_KNOWN) known[id].holders--;
}

void ipm_communicator_name(uint32_t id, const char *name) {
  IPM_LOCKED();
  struct ipm_communicator_use *use = id <= MOST_KNOWN ? known[id].use : NULL;
  if (!use || (use->made > 1 && use->name[0])) return;
  IPM_CHANGING(&use->head);
  ipm_copy_text(use->name, sizeof use->name, name);
}

uint64_t ipm_communicator_count(uint64_t origin) {
  static uint32_t counters;
  IPM_LOCKED();
  struct entry *entry = entry_for((struct key){COUNT_OF, origin, 0}, counters < MOST_COUNTERS);
  if (!entry) return 0;
  counters += !entry->value;
  return ++entry->value;
}
