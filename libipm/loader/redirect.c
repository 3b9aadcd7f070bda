#include "loader/redirect.h"

#include "base/lock.h"
#include "elf/symbols.h"
#include "loader/next.h"
#include "loader/overwrite.h"
#include "loader/symbols.h"
#include "loader/unprofiled.h"

extern const char ipm_redirections[IPM_NAME_COUNT][48];

/* A redirection serves one MPI at a time. That one is not kept loaded, since a program may try it and take another. */
static struct {
  _Atomic ipm_function original;
  const ElfW(Addr) * word;
  ElfW(Addr) value;
} changes[IPM_NAME_COUNT];

uintptr_t ipm_redirection(int name) { return (uintptr_t)ipm_redirections[name]; }
ipm_function ipm_original(int name) { return changes[name].original; }

void *ipm_without_redirection(void *found) {
  uintptr_t name = ((uintptr_t)found - ipm_redirection(0)) / sizeof *ipm_redirections;
  return name < IPM_NAME_COUNT ? (void *)ipm_original((int)name) : found;
}

static bool is_taken(int name) {
  ElfW(Addr) value;
  return changes[name].word && IPM_PEEK(&(struct ipm_reader){0}, changes[name].word, &value) &&
         value == changes[name].value;
}

/* The loader adds the file's base to a symbol's value, and the sum may wrap around. */
static bool change_symbol(struct ipm_file *file, int name) {
  IPM_LOCKED();
  struct ipm_symbol symbol = ipm_function_in(file, ipm_name_text(name));
  if (symbol.address == ipm_redirection(name)) return true;
  if (!symbol.address || is_taken(name)) return false;
  changes[name].original = (ipm_function)symbol.address;
  changes[name].word = &symbol.entry->st_value;
  changes[name].value = ipm_redirection(name) - file->entry.l_addr;
  return ipm_overwrite(file, changes[name].word, changes[name].value);
}

/* `file` is that of the name before, and most often this one's too. */
static void redirect(void *libmpi, int name, struct ipm_file *file) {
  void *function = ipm_dlsym(libmpi, ipm_name_text(name));
  if (!function || (uintptr_t)function == ipm_redirection(name) || ipm_is_trampoline((uintptr_t)function)) return;
  if (!ipm_file_holds(file, (uintptr_t)function)) {
    const struct link_map *link = ipm_link_holding(function);
    if (!link) return;
    *file = ipm_pinned_file(link);
  }
  if (!change_symbol(file, name) && !ipm_asks_for_version(ipm_function_of(name)))
    ipm_warn_unprofiled(" wherever it reaches MPI by dlsym or RTLD_DEEPBIND: the symbols of %s cannot be redirected",
                        file->entry.l_name);
}

void ipm_redirect(void *libmpi, int name) { redirect(libmpi, name, &(struct ipm_file){0}); }

void ipm_redirect_all(void *libmpi) {
  struct ipm_file file = {0};
  for (int name = 0; name < IPM_NAME_COUNT; name++) redirect(libmpi, name, &file);
}
