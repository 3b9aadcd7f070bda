#include "stacks/binaries.h"

#include <sys/stat.h>
#include <unistd.h>

#include "base/hash.h"
#include "base/paths.h"
#include "store/store.h"

static const struct ipm_known_file common_files[] = {
    {"libc.", IPM_OWNER_RUNTIME},        {"libc-2.", IPM_OWNER_RUNTIME},      {"libstdc++.", IPM_OWNER_RUNTIME},
    {"libc++.", IPM_OWNER_RUNTIME},      {"libgfortran", IPM_OWNER_RUNTIME},  {"libifcore", IPM_OWNER_RUNTIME},
    {"libasan.", IPM_OWNER_RUNTIME},     {"libtsan.", IPM_OWNER_RUNTIME},     {"libpython", IPM_OWNER_INTERPRETER},
    {"libipm.", IPM_OWNER_WRAPPED_PART}, {"libipm-", IPM_OWNER_WRAPPED_PART},
};

static ipm_classifier *classify_wrapped;
static struct {
  uint64_t identity;
  _Atomic uint64_t loading;
  const struct ipm_binary *record;
} binaries[IPM_MAX_BINARIES];
static _Atomic uint32_t binary_count;

struct search {
  uintptr_t address; /* 0 finds the program */
  int position;
  struct dl_phdr_info found;
};

bool ipm_file_holds(const struct dl_phdr_info *file, uintptr_t address) {
  for (const ElfW(Phdr) *part = file->dlpi_phdr; part < file->dlpi_phdr + file->dlpi_phnum; part++)
    if (part->p_type == PT_LOAD && address - file->dlpi_addr - part->p_vaddr < part->p_memsz) return true;
  return false;
}

static int match(struct dl_phdr_info *file, size_t size, void *data) {
  struct search *search = data;
  (void)size;
  if (search->address && !ipm_file_holds(file, search->address)) {
    search->position++;
    return 0;
  }
  search->found = *file;
  return 1;
}

static const uint8_t *segment_start(const struct dl_phdr_info *file, const ElfW(Phdr) * part) {
  return (const uint8_t *)(file->dlpi_addr + part->p_vaddr);
}

static void copy_build_id(const struct dl_phdr_info *file, struct ipm_binary *binary) {
  for (const ElfW(Phdr) *part = file->dlpi_phdr; part < file->dlpi_phdr + file->dlpi_phnum; part++) {
    if (part->p_type != PT_NOTE || part->p_align != 4 || !ipm_file_holds(file, file->dlpi_addr + part->p_vaddr))
      continue;
    const uint8_t *at = segment_start(file, part), *end = at + part->p_memsz;
    while (at + sizeof(ElfW(Nhdr)) <= end) {
      const ElfW(Nhdr) *note = (const void *)at;
      const uint8_t *name = at + sizeof *note, *bytes = name + (note->n_namesz + 3UL) / 4 * 4;
      at = bytes + (note->n_descsz + 3UL) / 4 * 4;
      if (at > end || note->n_type != NT_GNU_BUILD_ID || note->n_namesz != 4 || memcmp(name, "GNU", 4) != 0) continue;
      for (size_t digit = 0; digit < 2UL * note->n_descsz && digit < sizeof binary->build_id - 1; digit++)
        binary->build_id[digit] = "0123456789abcdef"[bytes[digit / 2] >> (digit % 2 ? 0 : 4) & 15];
      return;
    }
  }
}

/* Until some file is unloaded, no other can take this one's addresses. */
static uint64_t loading_of(const struct dl_phdr_info *file) {
  return ipm_hash_word(ipm_hash_word(IPM_GOLDEN, (uintptr_t)file->dlpi_phdr), file->dlpi_subs);
}

static uint32_t record_binary(const struct dl_phdr_info *file, const char *path) {
  IPM_LOCKED();
  static union {
    struct ipm_binary binary;
    char room[sizeof(struct ipm_binary) + PATH_MAX];
  } draft;
  memset(&draft, 0, sizeof draft);
  struct stat status;
  if (!ipm_absolute_path(path, draft.binary.path, PATH_MAX)) return IPM_MAX_BINARIES;
  if (stat(draft.binary.path, &status) == 0) {
    draft.binary.size = status.st_size;
    draft.binary.mtime_ns = status.st_mtim.tv_sec * 1000000000ULL + status.st_mtim.tv_nsec;
  }
  draft.binary.base = file->dlpi_addr;
  copy_build_id(file, &draft.binary);

  size_t bytes = sizeof draft.binary + strlen(draft.binary.path) + 1;
  uint64_t identity = ipm_hash_bytes(0, &draft, bytes);
  for (uint32_t id = 0; id < binary_count; id++)
    if (binaries[id].identity == identity) return id;
  const struct ipm_binary *binary =
      binary_count < IPM_MAX_BINARIES ? ipm_store_add(IPM_BINARY, binary_count, &draft, bytes) : NULL;
  if (!binary) return IPM_MAX_BINARIES;
  binaries[binary_count].identity = identity;
  binaries[binary_count].record = binary;
  return binary_count++;
}

static uint32_t id_of(const struct dl_phdr_info *file) {
  uint64_t loading = loading_of(file);
  for (uint32_t id = 0, count = binary_count; id < count; id++)
    if (binaries[id].loading == loading) return id;
  uint32_t id = record_binary(file, file->dlpi_name);
  if (id < IPM_MAX_BINARIES) binaries[id].loading = loading;
  return id;
}

bool ipm_binaries_start(ipm_classifier *classify, uintptr_t *base, uintptr_t *bytes) {
  classify_wrapped = classify;
  struct search program = {0};
  char path[PATH_MAX] = "";
  if (!dl_iterate_phdr(match, &program)) return false;
  if (readlink("/proc/self/exe", path, sizeof path - 1) < 0) ipm_copy_text(path, sizeof path, program_invocation_name);
  *base = program.found.dlpi_addr;
  for (const ElfW(Phdr) *part = program.found.dlpi_phdr; part < program.found.dlpi_phdr + program.found.dlpi_phnum;
       part++)
    if (part->p_type == PT_LOAD && (part->p_flags & PF_X)) *bytes = part->p_vaddr + part->p_memsz;
  return record_binary(&program.found, path) == 0;
}

enum ipm_owner ipm_owner_by_name(const struct dl_phdr_info *file, const struct ipm_known_file *known, size_t count) {
  const char *slash = strrchr(file->dlpi_name, '/'), *name = slash ? slash + 1 : file->dlpi_name;
  for (size_t at = 0; at < count; at++)
    if (strncmp(name, known[at].prefix, strlen(known[at].prefix)) == 0) return known[at].owner;
  return IPM_OWNER_LIBRARY;
}

static enum ipm_owner owner_of(const struct dl_phdr_info *file) {
  enum ipm_owner owner = classify_wrapped(file);
  return owner != IPM_OWNER_LIBRARY ? owner : ipm_owner_by_name(file, common_files, IPM_LENGTH(common_files));
}

bool ipm_binaries_locate(uintptr_t address, struct ipm_place *place) {
  struct search search = {.address = address};
  sigset_t all, mask; /* a handler must neither meet the loader's lock half taken, nor jump away with it */
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &mask);
  bool is_found = dl_iterate_phdr(match, &search);
  pthread_sigmask(SIG_SETMASK, &mask, NULL);
  if (!is_found) return false;
  const struct dl_phdr_info *file = &search.found;
  *place = (struct ipm_place){.owner = search.position ? owner_of(file) : IPM_OWNER_PROGRAM};
  if (search.position && ipm_owner_is_shown(place->owner)) place->binary = id_of(file);
  for (const ElfW(Phdr) *part = file->dlpi_phdr; part < file->dlpi_phdr + file->dlpi_phnum; part++)
    if (part->p_type == PT_GNU_EH_FRAME) place->unwind_index = segment_start(file, part);
  return true;
}

const struct ipm_binary *ipm_binary_with_id(uint32_t id) { return binaries[id].record; }
