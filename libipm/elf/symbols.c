#include "elf/symbols.h"

#include "base/base.h"

enum { LONGEST_NAME = 96, MOST_SYMBOLS = 1 << 24 };

struct table {
  uintptr_t base;
  struct ipm_tables at;
  struct ipm_reader reader;
  unsigned type; /* of the symbols that are looked for */
};

static struct table table_of(const struct ipm_file *file) {
  return (struct table){file->entry.l_addr, ipm_file_tables(file), {.is_direct = file->is_pinned}, STT_FUNC};
}

static uint32_t word_at(struct table *table, uintptr_t array, size_t index) {
  uint32_t word;
  IPM_PEEK(&table->reader, array + index * sizeof word, &word);
  return word;
}

static bool read_symbol(struct table *table, uint32_t index, ElfW(Sym) * symbol) {
  return index < MOST_SYMBOLS && IPM_PEEK(&table->reader, table->at.symbols + index * sizeof *symbol, symbol);
}

static bool is_defined(const struct table *table, const ElfW(Sym) * symbol) {
  return ELF64_ST_TYPE(symbol->st_info) == table->type && symbol->st_shndx != SHN_UNDEF && symbol->st_value;
}

static struct ipm_symbol if_named(struct table *table, uint32_t index, const char *wanted) {
  ElfW(Sym) symbol;
  char name[LONGEST_NAME];
  if (!read_symbol(table, index, &symbol) || !is_defined(table, &symbol)) return (struct ipm_symbol){0};
  ipm_peek_text(&table->reader, table->at.names + symbol.st_name, name, sizeof name);
  if (strcmp(name, wanted) != 0) return (struct ipm_symbol){0};
  return (struct ipm_symbol){(void *)(table->at.symbols + index * sizeof symbol), table->base + symbol.st_value};
}

/* GNU's table leaves out the undefined symbols, which come first. The lowest bit of a hash ends its chain. */
struct gnu_table {
  uint32_t bucket_count, first_hashed;
  uintptr_t buckets, hashes;
};

static struct gnu_table gnu_table_of(struct table *table) {
  uint32_t head[4];
  IPM_PEEK(&table->reader, table->at.gnu_hash, &head);
  uintptr_t buckets = table->at.gnu_hash + sizeof head + head[2] * sizeof(ElfW(Addr));
  return (struct gnu_table){head[0], head[1], buckets, buckets + ((uintptr_t)head[0] - head[1]) * sizeof *head};
}

static bool chain_goes_on(struct table *table, const struct gnu_table *gnu, uint32_t index) {
  return !(word_at(table, gnu->hashes, index) & 1) && !table->reader.has_failed && index < MOST_SYMBOLS;
}

static struct ipm_symbol by_gnu_hash(struct table *table, const char *name) {
  struct gnu_table gnu = gnu_table_of(table);
  struct ipm_symbol found = {0};
  uint32_t hash = 5381;
  for (const char *at = name; *at; at++) hash = hash * 33 + (uint8_t)*at;
  uint32_t index = gnu.bucket_count ? word_at(table, gnu.buckets, hash % gnu.bucket_count) : 0;
  for (; index && !found.address; index = chain_goes_on(table, &gnu, index) ? index + 1 : 0)
    if (word_at(table, gnu.hashes, index) >> 1 == hash >> 1) found = if_named(table, index, name);
  return found;
}

/* The older table holds the number of buckets, that of symbols, the buckets, and each symbol's successor. */
static struct ipm_symbol by_sysv_hash(struct table *table, const char *name) {
  uintptr_t words = table->at.sysv_hash;
  struct ipm_symbol found = {0};
  uint32_t hash = 0, bucket_count = word_at(table, words, 0), steps_left = word_at(table, words, 1) % MOST_SYMBOLS;
  for (const char *at = name; *at; at++) {
    hash = (hash << 4) + (uint8_t)*at;
    hash = (hash ^ (hash >> 24 & 0xf0)) & 0x0fffffff;
  }
  uint32_t index = bucket_count ? word_at(table, words, 2UL + hash % bucket_count) : 0;
  for (; index && !found.address && steps_left--; index = word_at(table, words, 2UL + bucket_count + index))
    found = if_named(table, index, name);
  return found;
}

static struct ipm_symbol symbol_in(const struct ipm_file *file, unsigned type, const char *name) {
  struct table table = table_of(file);
  table.type = type;
  if (table.at.gnu_hash) return by_gnu_hash(&table, name);
  return table.at.sysv_hash ? by_sysv_hash(&table, name) : (struct ipm_symbol){0};
}

struct ipm_symbol ipm_function_in(const struct ipm_file *file, const char *name) {
  return symbol_in(file, STT_FUNC, name);
}

uintptr_t ipm_variable_in(const struct ipm_file *file, const char *name) {
  return symbol_in(file, STT_OBJECT, name).address;
}

static uint32_t symbol_count(struct table *table) {
  if (!table->at.gnu_hash) return table->at.sysv_hash ? word_at(table, table->at.sysv_hash, 1) : 0;
  struct gnu_table gnu = gnu_table_of(table);
  uint32_t last = 0;
  for (uint32_t bucket = gnu.bucket_count; bucket && !last && !table->reader.has_failed; bucket--)
    last = word_at(table, gnu.buckets, bucket - 1);
  if (!last) return gnu.first_hashed;
  while (chain_goes_on(table, &gnu, last)) last++;
  return last + 1;
}

static uint32_t count_to_last_used(struct table *table, struct ipm_relocations list, uint32_t count) {
  ElfW(Rela) relocation;
  for (const ElfW(Rela) *at = list.first; at < list.end && IPM_PEEK(&table->reader, at, &relocation); at++)
    if (ELF64_R_SYM(relocation.r_info) >= count) count = ELF64_R_SYM(relocation.r_info) + 1;
  return count;
}

/* In a file that exports nothing, GNU ld's table does not say where the undefined symbols end. */
static uint32_t end_of_imports(struct table *table) {
  uint32_t count = table->at.gnu_hash ? gnu_table_of(table).first_hashed : symbol_count(table);
  if (count > 1) return count;
  return count_to_last_used(table, table->at.calls, count_to_last_used(table, table->at.data, 0));
}

bool ipm_file_imports(const struct ipm_file *file, bool only_weak, bool (*test)(const char *name)) {
  struct table table = table_of(file);
  struct ipm_reader names = {.is_direct = file->is_pinned};
  uint32_t count = end_of_imports(&table);
  ElfW(Sym) symbol;
  for (uint32_t index = 1; index < count && read_symbol(&table, index, &symbol); index++) {
    if (symbol.st_shndx != SHN_UNDEF || (only_weak && ELF64_ST_BIND(symbol.st_info) != STB_WEAK)) continue;
    char name[LONGEST_NAME];
    ipm_peek_text(&names, table.at.names + symbol.st_name, name, sizeof name);
    if (test(name)) return true;
  }
  return false;
}

bool ipm_function_is_named(const struct ipm_file *file, uintptr_t address, const char *text) {
  struct table table = table_of(file);
  ElfW(Sym) symbol;
  for (uint32_t index = 1, count = symbol_count(&table); index < count && read_symbol(&table, index, &symbol);
       index++) {
    if (!is_defined(&table, &symbol) || address - table.base - symbol.st_value >= symbol.st_size) continue;
    char name[LONGEST_NAME];
    ipm_peek_text(&table.reader, table.at.names + symbol.st_name, name, sizeof name);
    if (strcasestr(name, text)) return true;
  }
  return false;
}
