#include "store/file_names.h"

#include "base/lock.h"
#include "base/map.h"
#include "store/store.h"

enum { MAX_FILES = 4096, OTHER_FILES = MAX_FILES + 1 };

static struct ipm_map by_path;
static _Atomic uint32_t file_count;

static uint32_t add_file(uint64_t key, const char *path) {
  IPM_LOCKED();
  uint32_t id = ipm_map_get(&by_path, key);
  if (id || file_count == OTHER_FILES) return id ? id : OTHER_FILES;
  if (!ipm_store_add_text(IPM_FILE, file_count + 1, file_count == MAX_FILES ? "(other files)" : path)) return 0;
  if (file_count < MAX_FILES) ipm_map_put(&by_path, key, file_count + 1);
  return ++file_count;
}

uint32_t ipm_file_with_path(const char *path) {
  bool is_full = file_count == OTHER_FILES;
  uint64_t key = ipm_hash_bytes(0, path, strlen(path));
  uint32_t id = ipm_map_get(&by_path, key);
  if (!id) id = is_full ? OTHER_FILES : add_file(key, path);
  if (id == OTHER_FILES || !id) ipm_note_loss(IPM_LOST_FILES);
  return id;
}
