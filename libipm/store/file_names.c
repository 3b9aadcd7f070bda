#include "store/file_names.h"

#include "base/dictionary.h"
#include "store/store.h"

enum { MAX_FILES = 4096, OTHER_FILES = MAX_FILES + 1 };

static struct known_file {
  uint32_t id;
  UT_hash_handle hh; /* its key is the path in the store */
} * by_path;
static uint32_t file_count;

static uint32_t add_file(const char *path) {
  if (file_count == OTHER_FILES) return OTHER_FILES;
  struct known_file *file = ipm_allocate(sizeof *file);
  const char *name = file_count == MAX_FILES ? "(other files)" : path;
  const struct ipm_text *record = file ? ipm_store_add_text(IPM_FILE, file_count + 1, name) : NULL;
  if (!record) return 0;
  file->id = ++file_count;
  HASH_ADD_KEYPTR(hh, by_path, record->text, strlen(record->text), file);
  return file->id;
}

uint32_t ipm_file_with_path(const char *path) {
  IPM_LOCKED();
  const struct known_file *file;
  HASH_FIND_STR(by_path, path, file);
  uint32_t id = file ? file->id : add_file(path);
  if (id == OTHER_FILES || !id) ipm_note_loss(IPM_LOST_FILES);
  return id;
}
