#include "store/communicators.h"

#include "base/dictionary.h"
#include "base/hash.h"
#include "store/store.h"

enum { MAX_SETS_OF_MEMBERS = 512, MAX_COMMUNICATORS = 4096 };

static struct known_communicator {
  uint32_t id;
  UT_hash_handle hh; /* its key is the record in the store, from `size` on */
} * by_members;
static uint32_t communicator_count;

static size_t bytes_of(const struct ipm_communicator *record) {
  return offsetof(struct ipm_communicator, runs) + record->run_count * sizeof *record->runs;
}

static size_t key_bytes(const struct ipm_communicator *record) {
  return bytes_of(record) - offsetof(struct ipm_communicator, size);
}

static uint32_t find(const struct ipm_communicator *draft) {
  const struct known_communicator *known;
  HASH_FIND(hh, by_members, &draft->size, key_bytes(draft), known);
  return known ? known->id : 0;
}

static uint32_t add(struct ipm_communicator *draft) {
  if (draft->run_count) draft->identity = ipm_hash_bytes(0, &draft->size, key_bytes(draft));
  struct known_communicator *known = ipm_allocate(sizeof *known);
  const struct ipm_communicator *record =
      known ? ipm_store_add(IPM_COMMUNICATOR, communicator_count + 1, draft, bytes_of(draft)) : NULL;
  if (!record) return 0;
  known->id = ++communicator_count;
  HASH_ADD_KEYPTR(hh, by_members, &record->size, key_bytes(record), known);
  return known->id;
}

uint32_t ipm_communicator_with(uint32_t size, const struct ipm_run *runs, uint32_t run_count) {
  union {
    struct ipm_communicator record;
    char room[sizeof(struct ipm_communicator) + IPM_MAX_RUNS * sizeof *runs];
  } draft = {.record = {.size = size, .run_count = run_count}};
  if (run_count) memcpy(draft.record.runs, runs, run_count * sizeof *runs);
  IPM_LOCKED();
  uint32_t id = find(&draft.record);
  if (!id && communicator_count >= MAX_SETS_OF_MEMBERS) {
    ipm_note_loss(IPM_LOST_COMMUNICATORS);
    draft.record.run_count = 0;
    id = find(&draft.record);
  }
  return id || communicator_count == MAX_COMMUNICATORS ? id : add(&draft.record);
}
