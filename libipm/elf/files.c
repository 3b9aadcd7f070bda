#include "elf/files.h"

#include <stdatomic.h>
#include <sys/auxv.h>

#include "base/hash.h"

enum { MOST_FILES = 1 << 16, MOST_SEARCHES = 16, MOST_PAGES_BEFORE_TABLES = 16 };

const struct link_map *ipm_first_file(void) { return _r_debug.r_map; }

__attribute__((no_sanitize("address", "thread"))) const struct link_map *ipm_last_lasting_file(void) {
  static const struct link_map *volatile last;
  if (last) return last;
  const struct link_map *link = _r_debug.r_map;
  while (link->l_next) link = link->l_next;
  return last = link;
}

__attribute__((constructor)) static void note_lasting_files(void) { ipm_last_lasting_file(); }

const struct link_map *ipm_other_namespace(int number) {
  struct {
    struct r_debug base;
    const void *next; /* from version 2 on */
  } space = {.next = &_r_debug};
  struct ipm_reader reader = {0};
  for (int at = -1; at <= number; at++)
    if (!IPM_PEEK(&reader, space.next, &space) || space.base.r_version < 2) return NULL;
  return space.base.r_map;
}

struct ipm_file ipm_pinned_file(const struct link_map *link) {
  struct link_map entry = {.l_addr = link->l_addr, .l_name = link->l_name, .l_ld = link->l_ld};
  return (struct ipm_file){.link = link, .entry = entry, .is_pinned = true};
}

/* One pass down the list. `trace` gets a hash of the entries, or 0 if the list broke off. */
static bool pass(const struct link_map *first, ipm_file_test *test, const void *wanted, struct ipm_file *file,
                 uint64_t *trace) {
  bool is_lasting = first == ipm_first_file();
  const struct link_map *previous = NULL;
  uint64_t hash = IPM_GOLDEN;
  *trace = 0;
  for (int count = 0; first; count++, previous = first, first = file->entry.l_next) {
    struct ipm_reader reader = {0};
    *file = (struct ipm_file){.link = first, .is_lasting = is_lasting};
    if (count == MOST_FILES || !IPM_PEEK(&reader, first, &file->entry)) return false;
    if (previous && file->entry.l_prev != previous) return false;
    if (test && test(file, wanted)) return true;
    hash = ipm_hash_word(ipm_hash_word(hash, (uintptr_t)first), file->entry.l_addr);
    if (first == ipm_last_lasting_file()) is_lasting = false;
  }
  *trace = hash | 1;
  return false;
}

/* An entry that was freed as it was read may look like the end, so only two passes that agree prove an absence. */
bool ipm_files_search(const struct link_map *first, ipm_file_test *test, const void *wanted, struct ipm_file *file) {
  for (int search = 0; search < MOST_SEARCHES; search++) {
    uint64_t trace, again;
    if (pass(first, test, wanted, file, &trace)) return true;
    pass(first, NULL, NULL, file, &again);
    if (trace && trace == again) break;
  }
  return false;
}

bool ipm_file_lies_at(struct ipm_file *file, const void *address) {
  /* Nothing lies below a file's base, unless that is negative since the file lies lower than it was linked for. */
  if ((uintptr_t)address < file->entry.l_addr && file->entry.l_addr < (uintptr_t)file->entry.l_ld) return false;
  return ipm_file_read_headers(file) && ipm_file_holds(file, (uintptr_t)address);
}

/* The later files come first, since what is known of those is forgotten again and again. */
bool ipm_file_at(uintptr_t address, struct ipm_file *file) {
  return ipm_files_search(ipm_last_lasting_file(), ipm_file_lies_at, (void *)address, file) ||
         ipm_files_search(ipm_first_file(), ipm_file_lies_at, (void *)address, file);
}

bool ipm_file_segment(const struct ipm_file *file, struct ipm_reader *reader, size_t number, ElfW(Phdr) * segment) {
  if (number >= file->header_count || !IPM_PEEK(reader, file->headers + number * sizeof *segment, segment))
    return false;
  segment->p_vaddr += file->entry.l_addr;
  return true;
}

/* They are the file's own if they lead to its dynamic section. */
static bool take_headers(struct ipm_file *file, struct ipm_reader *reader, uintptr_t headers, size_t count) {
  bool are_its_own = false;
  file->headers = headers;
  file->header_count = count;
  file->start = UINTPTR_MAX;
  file->end = 0;
  ElfW(Phdr) segment;
  for (size_t at = 0; ipm_file_segment(file, reader, at, &segment); at++) {
    if (segment.p_type == PT_DYNAMIC) are_its_own = segment.p_vaddr == (uintptr_t)file->entry.l_ld;
    if (segment.p_type != PT_LOAD) continue;
    if (segment.p_vaddr < file->start) file->start = segment.p_vaddr;
    if (segment.p_vaddr + segment.p_memsz > file->end) file->end = segment.p_vaddr + segment.p_memsz;
  }
  return are_its_own;
}

static bool starts_at(struct ipm_file *file, uintptr_t address) {
  struct ipm_reader reader = {0};
  ElfW(Ehdr) header;
  return IPM_PEEK(&reader, address, &header) && memcmp(header.e_ident, ELFMAG, SELFMAG) == 0 &&
         take_headers(file, &reader, address + header.e_phoff, header.e_phnum);
}

/* A file that was linked for a fixed address does not start at its base, but shortly before its hash table. */
bool ipm_file_read_headers(struct ipm_file *file) {
  if (starts_at(file, file->entry.l_addr)) return true;
  if (file->link == ipm_first_file() &&
      take_headers(file, &(struct ipm_reader){0}, getauxval(AT_PHDR), getauxval(AT_PHNUM)))
    return true;
  struct ipm_tables tables = ipm_file_tables(file);
  uintptr_t page = (tables.sysv_hash ? tables.sysv_hash : tables.gnu_hash) / IPM_SMALLEST_PAGE;
  for (size_t back = 0; back < MOST_PAGES_BEFORE_TABLES && back < page; back++)
    if (starts_at(file, (page - back) * IPM_SMALLEST_PAGE)) return true;
  return false;
}

static uintptr_t distance(uintptr_t from, uintptr_t to) { return from < to ? to - from : from - to; }

/* The loader has added the base to the addresses in a dynamic section, unless that is read-only. */
static uintptr_t absolute(const struct ipm_file *file, uintptr_t address) {
  uintptr_t section = (uintptr_t)file->entry.l_ld, moved = address + file->entry.l_addr;
  return address && distance(moved, section) < distance(address, section) ? moved : address;
}

struct ipm_tables ipm_file_tables(const struct ipm_file *file) {
  struct ipm_reader reader = {.is_direct = file->is_pinned};
  uintptr_t values[DT_JMPREL + 1] = {0}, gnu_hash = 0, relative_count = 0;
  ElfW(Dyn) entry;
  for (const ElfW(Dyn) *at = file->entry.l_ld; at && IPM_PEEK(&reader, at, &entry) && entry.d_tag; at++) {
    if (entry.d_tag > 0 && entry.d_tag <= DT_JMPREL) values[entry.d_tag] = entry.d_un.d_val;
    if (entry.d_tag == DT_GNU_HASH) gnu_hash = entry.d_un.d_val;
    if (entry.d_tag == DT_RELACOUNT) relative_count = entry.d_un.d_val;
  }
  uintptr_t data = absolute(file, values[DT_RELA]), calls = absolute(file, values[DT_JMPREL]);
  return (struct ipm_tables){
      .symbols = absolute(file, values[DT_SYMTAB]),
      .names = absolute(file, values[DT_STRTAB]),
      .gnu_hash = absolute(file, gnu_hash),
      .sysv_hash = absolute(file, values[DT_HASH]),
      .data = {(void *)(data + relative_count * sizeof(ElfW(Rela))), (void *)(data + values[DT_RELASZ])},
      .calls = {(void *)calls, (void *)(calls + values[DT_PLTRELSZ])},
  };
}
