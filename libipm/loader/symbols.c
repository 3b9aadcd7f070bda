#include "loader/symbols.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/base.h"

#if defined(__aarch64__)
enum { GLOBAL_DATA = R_AARCH64_GLOB_DAT, ABSOLUTE = R_AARCH64_ABS64 };
#else
enum { GLOBAL_DATA = R_X86_64_GLOB_DAT, ABSOLUTE = R_X86_64_64 };
#endif

extern const char ipm_trampolines_start[], ipm_trampolines_end[];

struct visit {
  int wanted, position;
  struct dl_phdr_info file;
};

static int stop_at_wanted(struct dl_phdr_info *file, size_t size, void *data) {
  struct visit *visit = data;
  (void)size;
  visit->file = *file;
  return visit->position++ == visit->wanted;
}

/* One file a pass: dlopen and dlsym inside dl_iterate_phdr would take the loader's two locks in the wrong order. */
static bool loaded_file(int position, struct dl_phdr_info *file) {
  struct visit visit = {.wanted = position};
  bool exists = dl_iterate_phdr(stop_at_wanted, &visit);
  *file = visit.file;
  return exists;
}

static bool is_ours(const void *address) {
  Dl_info theirs, ours;
  return dladdr(address, &theirs) && dladdr(ipm_trampolines_start, &ours) && theirs.dli_fbase == ours.dli_fbase;
}

void *ipm_next_definition(const char *name) {
  IPM_KEEP_ERRNO();
  void *definition = dlsym(RTLD_NEXT, name);
  struct dl_phdr_info file;
  for (int position = 1; !definition && loaded_file(position, &file); position++) {
    void *library = dlopen(file.dlpi_name, RTLD_LAZY | RTLD_NOLOAD);
    if (!library) continue;
    definition = dlsym(library, name);
    if (definition && is_ours(definition)) definition = NULL;
    if (!definition) dlclose(library); /* the one that is found must stay */
  }
  dlerror();
  return definition;
}

static const ElfW(Phdr) * segment_of_type(const struct dl_phdr_info *file, uint32_t type) {
  for (const ElfW(Phdr) *part = file->dlpi_phdr; part < file->dlpi_phdr + file->dlpi_phnum; part++)
    if (part->p_type == type) return part;
  return NULL;
}

static void clear_slot(const struct dl_phdr_info *file, const char **slot) {
  const ElfW(Phdr) *sealed = segment_of_type(file, PT_GNU_RELRO);
  uintptr_t page_bytes = sysconf(_SC_PAGESIZE), page = (uintptr_t)slot / page_bytes * page_bytes;
  uintptr_t start = sealed ? file->dlpi_addr + sealed->p_vaddr : 0, end = sealed ? start + sealed->p_memsz : 0;
  bool is_read_only = page + page_bytes > start && page + page_bytes <= end;
  if (mprotect((void *)page, page_bytes, PROT_READ | PROT_WRITE) != 0) return;
  *slot = NULL;
  if (is_read_only) mprotect((void *)page, page_bytes, PROT_READ);
}

struct relocations {
  const ElfW(Rela) * first, *end;
  const ElfW(Sym) * symbols;
  const char *names;
};

static struct relocations relocations_of(const struct dl_phdr_info *file) {
  const ElfW(Phdr) *dynamic = segment_of_type(file, PT_DYNAMIC);
  uintptr_t values[DT_NUM] = {0}, relative_count = 0;
  for (const ElfW(Dyn) *entry = dynamic ? (void *)(file->dlpi_addr + dynamic->p_vaddr) : NULL; entry && entry->d_tag;
       entry++) {
    if (entry->d_tag > 0 && entry->d_tag < DT_NUM) values[entry->d_tag] = entry->d_un.d_val;
    if (entry->d_tag == DT_RELACOUNT) relative_count = entry->d_un.d_val;
  }
  if (!values[DT_RELA] || (dynamic && !(dynamic->p_flags & PF_W))) return (struct relocations){0};
  /* glibc has made the addresses in a writable dynamic section absolute. */
  return (struct relocations){(const ElfW(Rela) *)values[DT_RELA] + relative_count,
                              (const void *)(values[DT_RELA] + values[DT_RELASZ]), (const void *)values[DT_SYMTAB],
                              (const void *)values[DT_STRTAB]};
}

/* The next weak reference that points at a trampoline, or NULL. */
static const char **next_weak_slot(const struct dl_phdr_info *file, struct relocations *list, const char **name) {
  while (list->first < list->end) {
    const ElfW(Rela) *relocation = list->first++;
    uint32_t type = ELF64_R_TYPE(relocation->r_info);
    const char **slot = (const char **)(file->dlpi_addr + relocation->r_offset);
    if ((type != GLOBAL_DATA && type != ABSOLUTE) || (uintptr_t)slot % sizeof *slot) continue;
    const ElfW(Sym) *symbol = &list->symbols[ELF64_R_SYM(relocation->r_info)];
    if (ELF64_ST_BIND(symbol->st_info) != STB_WEAK || symbol->st_shndx != SHN_UNDEF) continue;
    *name = list->names + symbol->st_name;
    /* The slot is read last, since a library may have protected its own data. */
    if (strstr(*name, "MPI") && *slot >= ipm_trampolines_start && *slot < ipm_trampolines_end) return slot;
  }
  return NULL;
}

static int has_weak_slot(struct dl_phdr_info *file, size_t size, void *data) {
  struct visit *visit = data;
  (void)size;
  if (visit->position++ < visit->wanted) return 0;
  struct relocations list = relocations_of(file);
  const char *name;
  visit->file = *file;
  return next_weak_slot(file, &list, &name) != NULL;
}

static void clear_in(const struct dl_phdr_info *file) {
  /* Holding the file open keeps it loaded, and waits for a thread that is still loading it. */
  void *library = dlopen(file->dlpi_name[0] ? file->dlpi_name : NULL, RTLD_LAZY | RTLD_NOLOAD);
  if (!library) return;
  struct relocations list = relocations_of(file);
  const char *name;
  for (const char **slot; (slot = next_weak_slot(file, &list, &name));)
    if (!ipm_next_definition(name)) clear_slot(file, slot);
  dlclose(library);
}

__attribute__((constructor)) void ipm_clear_weak_references(void) {
  static _Atomic unsigned long long loads_seen;
  static atomic_int first_files;
  IPM_KEEP_ERRNO();
  struct dl_phdr_info program;
  if (!loaded_file(0, &program) || atomic_exchange(&loads_seen, program.dlpi_adds) == program.dlpi_adds) return;
  struct visit all = {.wanted = -1};
  dl_iterate_phdr(stop_at_wanted, &all);
  /* The files that the program starts with stay, and need one look. A later one may have been seen half loaded. */
  int settled = 0;
  atomic_compare_exchange_strong(&first_files, &settled, all.position);
  for (struct visit visit = {.wanted = settled}; dl_iterate_phdr(has_weak_slot, &visit);
       visit = (struct visit){.wanted = visit.position})
    clear_in(&visit.file);
}
