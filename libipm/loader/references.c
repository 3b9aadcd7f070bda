#include "loader/references.h"

#include <dlfcn.h>
#include <limits.h>

#include "base/lock.h"
#include "base/map.h"
#include "elf/symbols.h"
#include "loader/bind.h"
#include "loader/next.h"
#include "loader/overwrite.h"
#include "loader/redirect.h"
#include "loader/symbols.h"
#include "loader/unprofiled.h"

#if defined(__aarch64__)
enum { GLOBAL_DATA = R_AARCH64_GLOB_DAT, ABSOLUTE = R_AARCH64_ABS64, CALL = R_AARCH64_JUMP_SLOT };
#else
enum { GLOBAL_DATA = R_X86_64_GLOB_DAT, ABSOLUTE = R_X86_64_64, CALL = R_X86_64_JUMP_SLOT };
#endif

static atomic_bool may_be_deep;

void ipm_references_expect_deep_binding(void) { may_be_deep = true; }
bool ipm_references_may_be_deep(void) { return may_be_deep; }

/* `scope` is a handle that sees all that the file sees. Without one, every loaded file is searched. */
static bool is_defined(int name, void *scope) {
  const struct ipm_binding *binding = ipm_binding();
  const char *text = ipm_name_text(name);
  if (binding && ipm_behind(binding, name)) return true;
  return scope ? ipm_dlsym(RTLD_NEXT, text) || ipm_dlsym(scope, text) : ipm_any_definition(text) != NULL;
}

static void mend_one(struct ipm_file *file, const struct ipm_tables *tables, const ElfW(Rela) * relocation,
                     void *scope) {
  uint32_t type = ELF64_R_TYPE(relocation->r_info);
  const uintptr_t *slot = (const uintptr_t *)(file->entry.l_addr + relocation->r_offset);
  if ((type != GLOBAL_DATA && type != ABSOLUTE && type != CALL) || (uintptr_t)slot % sizeof *slot) return;
  const ElfW(Sym) *symbol = (const ElfW(Sym) *)tables->symbols + ELF64_R_SYM(relocation->r_info);
  bool is_tested = type != CALL && ELF64_ST_BIND(symbol->st_info) == STB_WEAK;
  if (symbol->st_shndx != SHN_UNDEF || !(is_tested || may_be_deep)) return;
  int name = ipm_name_number((const char *)tables->names + symbol->st_name);
  if (name == IPM_NO_NAME) return; /* the slot is read last, since a library may have protected its own data */
  if (is_tested && ipm_is_trampoline(*slot) && !is_defined(name, scope)) ipm_overwrite(file, slot, 0);
  if (*slot && *slot == (uintptr_t)ipm_original(name) && !ipm_overwrite(file, slot, ipm_redirection(name)))
    ipm_warn_unprofiled(" in %s, which was opened with RTLD_DEEPBIND", file->entry.l_name);
}

static void mend(const struct link_map *link, void *scope) {
  struct ipm_file file = ipm_pinned_file(link);
  struct ipm_tables tables = ipm_file_tables(&file);
  for (const ElfW(Rela) *at = tables.data.first; at < tables.data.end; at++) mend_one(&file, &tables, at, scope);
  if (!may_be_deep) return;
  for (const ElfW(Rela) *at = tables.calls.first; at < tables.calls.end; at++) mend_one(&file, &tables, at, scope);
}

__attribute__((constructor)) static void mend_at_start(void) {
  IPM_KEEP_ERRNO();
  for (const struct link_map *link = ipm_first_file();; link = link->l_next) {
    mend(link, RTLD_NEXT);
    if (link == ipm_last_lasting_file()) break;
  }
  /* Other libraries' constructors have run before this one, and may have opened more. */
  if (ipm_last_lasting_file()->l_next) ipm_references_mend_after(ipm_last_lasting_file());
}

/* The loader passes over a symbol whose value is 0. */
void ipm_references_withdraw_missing_names(void) {
  static atomic_bool is_done;
  const struct ipm_binding *binding = ipm_binding();
  const struct link_map *self = binding && !is_done ? ipm_link_holding(_DYNAMIC) : NULL;
  if (!self) return;
  struct ipm_file file = ipm_pinned_file(self);
  for (int name = 0; name < IPM_NAME_COUNT; name++) {
    if (ipm_behind(binding, name)) continue;
    struct ipm_symbol symbol = ipm_function_in(&file, ipm_name_text(name));
    if (symbol.address && !ipm_overwrite(&file, &symbol.entry->st_value, 0)) break;
  }
  is_done = true;
}

/* A file that is not linked to MPI may have been loaded by one that is. */
void ipm_references_mend(void *handle) { mend(handle, ipm_dlsym(handle, IPM_LANDMARK) ? handle : NULL); }

static bool is_name_of_mpi(const char *text) { return ipm_name_number(text) != IPM_NO_NAME; }

/* Holding the file open keeps it loaded, and waits for a thread that is still loading it. */
static bool mend_if_need_be(struct ipm_file *file, const void *passed_over) {
  if (file->link == passed_over || !ipm_file_imports(file, !may_be_deep, is_name_of_mpi)) return false;
  char path[PATH_MAX];
  ipm_peek_text(&(struct ipm_reader){0}, (uintptr_t)file->entry.l_name, path, sizeof path);
  void *handle = path[0] ? dlopen(path, RTLD_LAZY | RTLD_NOLOAD) : NULL;
  if (handle) {
    ipm_references_mend(handle);
    dlclose(handle);
  }
  return false;
}

void ipm_references_mend_after(const struct link_map *link) {
  ipm_files_search(link, mend_if_need_be, link, &(struct ipm_file){0});
}

static struct ipm_map known_callers;
static atomic_bool has_known_callers;

void ipm_references_mend_caller(uintptr_t caller) {
  if (ipm_map_get(&known_callers, caller)) return;
  struct ipm_file file;
  if (ipm_files_search(ipm_last_lasting_file(), ipm_file_lies_at, (void *)caller, &file)) mend(file.link, NULL);
  IPM_LOCKED();
  if (known_callers.count == IPM_MAP_ROOM) ipm_map_clear(&known_callers);
  has_known_callers = ipm_map_put(&known_callers, caller, true);
}

void ipm_references_forget_callers(void) {
  if (!has_known_callers) return;
  IPM_LOCKED();
  ipm_map_clear(&known_callers);
  has_known_callers = false;
}
