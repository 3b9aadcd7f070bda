#include "store/call_table.h"

#include "store/store.h"

#define CALL_INFO(name, kind, traits) {#name, kind, traits},
const struct ipm_call_info ipm_call_table[IPM_CALL_COUNT] = {IPM_CALLS(CALL_INFO)};

bool ipm_calls_describe(void) {
  size_t bytes = 1;
  for (int id = 0; id < IPM_CALL_COUNT; id++) bytes += strlen(ipm_call_table[id].name) + 2;
  struct ipm_text *record = ipm_store_append(sizeof *record + bytes, IPM_TEXT_CALLS);
  if (!record) return false;
  char *end = record->text;
  for (int id = 0; id < IPM_CALL_COUNT; id++) {
    *end++ = (char)('0' + ipm_call_table[id].kind);
    end = stpcpy(end, ipm_call_table[id].name);
    *end++ = '\n';
  }
  ipm_store_publish(&record->head, IPM_TEXT);
  return true;
}
