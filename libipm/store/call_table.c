#include "store/call_table.h"

#include "store/store.h"

#define CALL_INFO(name, ...) {#name, __VA_ARGS__},
const struct ipm_call_info ipm_call_table[IPM_CALL_COUNT] = {IPM_CALLS(CALL_INFO)};

const char *ipm_call_table_words(enum ipm_text_id list) {
  const char *const words[IPM_TEXT_IDS] = {[IPM_TEXT_FAMILY] = IPM_FAMILY_NAMES,
                                           [IPM_TEXT_PART] = IPM_PART_NAMES,
                                           [IPM_TEXT_PART_MEANING] = IPM_PART_MEANINGS,
                                           [IPM_TEXT_KIND] = IPM_KIND_NAMES,
                                           [IPM_TEXT_TRAIT] = IPM_TRAIT_NAMES};
  return words[list] ? words[list] : "";
}

bool ipm_call_table_store(void) {
  IPM_LOCKED();
  struct ipm_call_table *record = ipm_store_append(sizeof *record + sizeof ipm_call_table, 0);
  if (!record) return false;
  record->count = IPM_CALL_COUNT;
  memcpy(record->calls, ipm_call_table, sizeof ipm_call_table);
  ipm_store_publish(&record->head, IPM_CALL_TABLE);
  for (enum ipm_text_id list = 0; list < IPM_TEXT_IDS; list++)
    for (const char *word = ipm_call_table_words(list); *word; word += strlen(word) + 1)
      if (!ipm_store_add_text(IPM_TEXT, list, word)) return false;
  return true;
}
