/* The loaded files, from the list that the loader keeps for debuggers.
 *
 * dl_iterate_phdr and dladdr would take the loader's locks, which the program may hold and a forked child inherit.
 * Without them, another thread may unload a file at any moment, so all is read through base/peek.h. */
#pragma once

#include <link.h>

#include "base/peek.h"

struct ipm_file {
  const struct link_map *link;
  struct link_map entry; /* a copy of that */
  bool is_lasting;       /* the program started with it, so it is never unloaded */
  bool is_pinned;        /* the caller knows that it stays loaded, so its tables are read directly */
  /* These are set by ipm_file_read_headers. */
  uintptr_t start, end, headers;
  size_t header_count;
};

/* The program's entry. */
const struct link_map *ipm_first_file(void);

/* The last entry of the lasting files. This is noted at the first call, which must come before any dlopen. */
const struct link_map *ipm_last_lasting_file(void);

/* The first entry of each namespace that dlmopen has made, and then NULL. Before glibc 2.35 they are not listed. */
const struct link_map *ipm_other_namespace(int number);

/* For an entry that is known to stay, such as a handle of dlopen's. */
struct ipm_file ipm_pinned_file(const struct link_map *link);

/* Tests the files from `first` on, and leaves the one that passes in `file`. If the list changes meanwhile, a file may
 * be tested again. */
typedef bool ipm_file_test(struct ipm_file *file, const void *wanted);
bool ipm_files_search(const struct link_map *first, ipm_file_test *test, const void *wanted, struct ipm_file *file);

/* A test, and a search of all files with it. Both read the headers. */
ipm_file_test ipm_file_lies_at;
bool ipm_file_at(uintptr_t address, struct ipm_file *file);

bool ipm_file_read_headers(struct ipm_file *file);

static inline bool ipm_file_holds(const struct ipm_file *file, uintptr_t address) {
  return address >= file->start && address < file->end;
}

/* One of the program headers, with its address made absolute. False past the last. */
bool ipm_file_segment(const struct ipm_file *file, struct ipm_reader *reader, size_t number, ElfW(Phdr) * segment);

/* Where the tables of the dynamic section lie; 0 for one that is absent. */
struct ipm_tables {
  uintptr_t symbols, names, gnu_hash, sysv_hash;
  struct ipm_relocations {
    const ElfW(Rela) * first, *end;
  } data, calls; /* those that name a symbol */
};

struct ipm_tables ipm_file_tables(const struct ipm_file *file);
