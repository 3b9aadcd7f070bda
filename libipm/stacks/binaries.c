#include "stacks/binaries.h"

#include <sys/auxv.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/hash.h"
#include "base/paths.h"
#include "store/store.h"

/* Before glibc 2.34, libpthread, libdl and librt are files of their own. librt does the work of aio by public names. */
static const struct ipm_known_file common_files[] = {
    {"libc.", IPM_OWNER_RUNTIME},        {"libc-2.", IPM_OWNER_RUNTIME},      {"libstdc++.", IPM_OWNER_RUNTIME},
    {"libc++.", IPM_OWNER_RUNTIME},      {"libgfortran", IPM_OWNER_RUNTIME},  {"libifcore", IPM_OWNER_RUNTIME},
    {"libasan.", IPM_OWNER_RUNTIME},     {"libtsan.", IPM_OWNER_RUNTIME},     {"libpython", IPM_OWNER_INTERPRETER},
    {"libipm.", IPM_OWNER_WRAPPED_PART}, {"libipm-", IPM_OWNER_WRAPPED_PART}, {"libpthread.", IPM_OWNER_RUNTIME},
    {"libdl.", IPM_OWNER_RUNTIME},       {"librt.", IPM_OWNER_WRAPPED_PART},
};

enum { KEPT_PLACES = 512 };

static ipm_classifier *classify_wrapped;

static struct {
  uint64_t identity;
  const struct ipm_binary *record;
  enum ipm_owner owner;
} binaries[IPM_MAX_BINARIES];
static uint32_t binary_count;

static struct ipm_place places[KEPT_PLACES];
static size_t place_count;
static ipm_number generation;
static bool names_all;

static char loaded_path[PATH_MAX]; /* not on the stack, which in a signal handler may be tiny */

static void copy_build_id(const ElfW(Phdr) * notes, struct ipm_binary *binary) {
  struct ipm_reader reader = {0};
  struct {
    ElfW(Nhdr) head;
    char name[4];
  } note;
  uintptr_t end = notes->p_vaddr + notes->p_memsz;
  for (uintptr_t at = notes->p_vaddr; at + sizeof note <= end && IPM_PEEK(&reader, at, &note);) {
    uintptr_t bytes = at + sizeof note.head + (note.head.n_namesz + 3UL) / 4 * 4;
    at = bytes + (note.head.n_descsz + 3UL) / 4 * 4;
    if (at > end || note.head.n_type != NT_GNU_BUILD_ID || memcmp(note.name, "GNU", sizeof note.name) != 0) continue;
    for (size_t digit = 0; digit < 2UL * note.head.n_descsz && digit < sizeof binary->build_id - 1; digit++) {
      uint8_t byte;
      IPM_PEEK(&reader, bytes + digit / 2, &byte);
      binary->build_id[digit] = "0123456789abcdef"[byte >> (digit % 2 ? 0 : 4) & 15];
    }
    return;
  }
}

static void describe(const struct ipm_file *file, struct ipm_binary *binary) {
  struct stat status;
  if (stat(binary->path, &status) == 0) {
    binary->size = status.st_size;
    binary->mtime_ns = status.st_mtim.tv_sec * 1000000000ULL + status.st_mtim.tv_nsec;
  }
  binary->base = file->entry.l_addr;
  struct ipm_reader reader = {0};
  ElfW(Phdr) segment;
  for (size_t at = 0; !binary->build_id[0] && ipm_file_segment(file, &reader, at, &segment); at++)
    if (segment.p_type == PT_NOTE && segment.p_align == 4) copy_build_id(&segment, binary);
}

static uint32_t record_binary(const struct ipm_file *file, const char *path, enum ipm_owner owner) {
  static union {
    struct ipm_binary binary;
    char room[sizeof(struct ipm_binary) + PATH_MAX];
  } draft;
  memset(&draft, 0, sizeof draft);
  if (!ipm_absolute_path(path, draft.binary.path, PATH_MAX)) return IPM_MAX_BINARIES;
  if (file->start == getauxval(AT_SYSINFO_EHDR)) stpcpy(draft.binary.path, "[vdso]");
  describe(file, &draft.binary);

  size_t bytes = sizeof draft.binary + strlen(draft.binary.path) + 1;
  uint64_t identity = ipm_hash_bytes(0, &draft, bytes);
  for (uint32_t id = 0; id < binary_count; id++)
    if (binaries[id].identity == identity) return id;
  const struct ipm_binary *binary =
      binary_count < IPM_MAX_BINARIES ? ipm_store_add(IPM_BINARY, binary_count, &draft, bytes) : NULL;
  if (!binary) return IPM_MAX_BINARIES;
  binaries[binary_count].identity = identity;
  binaries[binary_count].record = binary;
  binaries[binary_count].owner = owner;
  return binary_count++;
}

bool ipm_binaries_start(ipm_classifier *classify, uintptr_t *base, uintptr_t *bytes) {
  IPM_LOCKED();
  classify_wrapped = classify;
  struct ipm_file program = ipm_pinned_file(ipm_first_file());
  if (!ipm_file_read_headers(&program)) return false;
  *base = program.entry.l_addr;
  struct ipm_reader reader = {0};
  ElfW(Phdr) segment;
  for (size_t at = 0; ipm_file_segment(&program, &reader, at, &segment); at++)
    if (segment.p_type == PT_LOAD && (segment.p_flags & PF_X)) *bytes = segment.p_vaddr + segment.p_memsz - *base;
  bool has_path = readlink("/proc/self/exe", loaded_path, sizeof loaded_path - 1) > 0;
  return record_binary(&program, has_path ? loaded_path : program_invocation_name, IPM_OWNER_PROGRAM) == 0;
}

enum ipm_owner ipm_owner_by_name(const char *path, const struct ipm_known_file *known, size_t count) {
  const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
  for (size_t at = 0; at < count; at++)
    if (strncmp(name, known[at].prefix, strlen(known[at].prefix)) == 0) return known[at].owner;
  return IPM_OWNER_LIBRARY;
}

static enum ipm_owner owner_of(const struct ipm_file *file, const char *path) {
  enum ipm_owner owner = classify_wrapped(file, path);
  return owner != IPM_OWNER_LIBRARY ? owner : ipm_owner_by_name(path, common_files, IPM_LENGTH(common_files));
}

static struct ipm_place place_in(const struct ipm_file *file) {
  struct ipm_place place = {*file, IPM_OWNER_PROGRAM, 0, 0, {0}};
  struct ipm_reader reader = {0};
  ElfW(Phdr) segment;
  for (size_t at = 0; ipm_file_segment(file, &reader, at, &segment); at++)
    if (segment.p_type == PT_GNU_EH_FRAME) place.unwind_index = segment.p_vaddr;
  for (size_t at = 0; file->is_lasting && ipm_file_segment(file, &reader, at, &segment); at++)
    if (segment.p_type == PT_LOAD && (segment.p_flags & PF_R) &&
        place.unwind_index - segment.p_vaddr < segment.p_filesz)
      place.lasting_rules = (struct ipm_span){segment.p_vaddr, segment.p_vaddr + segment.p_filesz};
  if (file->link == ipm_first_file()) return place;
  ipm_peek_text(&reader, (uintptr_t)file->entry.l_name, loaded_path, sizeof loaded_path);
  place.owner = owner_of(file, loaded_path);
  if (names_all || ipm_owner_is_shown(place.owner)) place.binary = record_binary(file, loaded_path, place.owner);
  return place;
}

struct ipm_place ipm_binaries_locate(uintptr_t address, bool may_keep) {
  for (size_t at = 0; at < place_count; at++)
    if (ipm_file_holds(&places[at].file, address)) return places[at];
  uintptr_t page = address - address % IPM_SMALLEST_PAGE;
  struct ipm_place place = {.file = {.start = page, .end = page + IPM_SMALLEST_PAGE}, .owner = IPM_OWNER_RUNTIME};
  if (!ipm_page_is_readable(address)) return place; /* a wrong rule has led here */
  struct ipm_file file;
  if (ipm_file_at(address, &file)) place = place_in(&file);
  if (place_count == KEPT_PLACES) place_count = 0;
  if (may_keep || place.file.is_lasting) places[place_count++] = place;
  return place;
}

void ipm_binaries_forget(void) {
  size_t kept = 0;
  for (size_t at = 0; at < place_count; at++)
    if (places[at].file.is_lasting) places[kept++] = places[at];
  place_count = kept;
  generation++;
}

uint64_t ipm_binaries_generation(void) { return ipm_get(&generation); }

void ipm_binaries_name_all(void) {
  names_all = true;
  place_count = 0;
}

const struct ipm_binary *ipm_binary_with_id(uint32_t id) { return binaries[id].record; }
enum ipm_owner ipm_binary_owner(uint32_t id) { return binaries[id].owner; }
