#include "store/file_names.h"

#include "base/map.h"
#include "store/store.h"

enum { OTHER_FILES = IPM_MAX_FILES + 1 };

static struct ipm_map by_path;
static ipm_number file_count;

static uint32_t intern(uint64_t key, const char *path) {
  IPM_LOCKED();
  uint32_t id = ipm_map_get(&by_path, key);
  if (id) return id;
  id = ipm_get(&file_count) + 1;
  if (id > OTHER_FILES) return OTHER_FILES;
  if (!ipm_store_text(IPM_FILE, id, id == OTHER_FILES ? "(other files)" : path)) return 0;
  if (id < OTHER_FILES) ipm_map_put(&by_path, key, id);
  ipm_set(&file_count, id);
  return id;
}

uint32_t ipm_file_with_path(const char *path) {
  uint64_t key = ipm_hash_bytes(0, path, strlen(path));
  uint32_t id = ipm_map_get(&by_path, key);
  if (!id) id = ipm_get(&file_count) == OTHER_FILES ? OTHER_FILES : intern(key, path);
  if (id == OTHER_FILES || !id) ipm_note_loss(IPM_LOST_FILES);
  return id;
}
