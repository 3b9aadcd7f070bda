#include "loader/weak_references.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/hash.h"
#include "loader/symbols.h"
#include "stacks/binaries.h"

#if defined(__aarch64__)
enum { GLOBAL_DATA = R_AARCH64_GLOB_DAT, ABSOLUTE = R_AARCH64_ABS64 };
#else
enum { GLOBAL_DATA = R_X86_64_GLOB_DAT, ABSOLUTE = R_X86_64_64 };
#endif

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

struct search {
  int first, position;
  struct dl_phdr_info file;
};

static int has_weak_slot(struct dl_phdr_info *file, size_t size, void *data) {
  struct search *search = data;
  (void)size;
  if (search->position++ < search->first) return 0;
  struct relocations list = relocations_of(file);
  const char *name;
  search->file = *file;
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

enum { CALLER_BITS = 8 };
static _Atomic uintptr_t known_callers[1 << CALLER_BITS];
static struct dl_phdr_info program;
static int first_files; /* those that the program starts with stay, and need one look */

/* Returns how many files there are. */
static int clear_from(int first) {
  struct search search = {.first = first};
  for (; dl_iterate_phdr(has_weak_slot, &search); search = (struct search){.first = search.position})
    clear_in(&search.file);
  return search.position;
}

__attribute__((constructor)) static void clear_at_start(void) {
  IPM_KEEP_ERRNO();
  first_files = clear_from(0);
  ipm_loaded_file(0, &program);
}

void ipm_weak_references_clear_for(uintptr_t caller) {
  static _Atomic unsigned long long loads_seen;
  _Atomic uintptr_t *known = &known_callers[caller * IPM_GOLDEN >> (64 - CALLER_BITS)];
  if (*known == caller || ipm_file_holds(&program, caller)) return;
  /* All later files are searched each time, since one may have been seen half loaded. */
  struct dl_phdr_info now;
  if (ipm_loaded_file(0, &now) && atomic_exchange(&loads_seen, now.dlpi_adds) != now.dlpi_adds) clear_from(first_files);
  *known = caller;
}

void ipm_weak_references_forget_callers(void) {
  for (size_t at = 0; at < IPM_LENGTH(known_callers); at++)
    if (known_callers[at]) known_callers[at] = 0;
}
