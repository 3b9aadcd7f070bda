#include "stacks/scripts.h"

#include "base/map.h"
#include "store/store.h"

const struct ipm_interpreter *_Atomic ipm_interpreter;

uint64_t ipm_script_frame(const char *function, uint32_t line) {
  static struct ipm_map tags;
  IPM_LOCKED();
  uint64_t key = ipm_hash_bytes(0, function, strlen(function)), tag = ipm_map_get(&tags, key);
  if (!tag && tags.count < IPM_MAX_SCRIPT_FUNCTIONS && ipm_store_add_text(IPM_SCRIPT_FUNCTION, tags.count, function)) {
    tag = IPM_FRAME_SCRIPT + tags.count;
    ipm_map_put(&tags, key, tag);
  }
  if (!tag) ipm_note_loss(IPM_LOST_FUNCTIONS);
  return tag ? ipm_frame_word(tag, line) : 0;
}
