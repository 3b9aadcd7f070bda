/* A loaded file's dynamic symbols, read without the loader and its locks. */
#pragma once

#include "elf/files.h"

struct ipm_symbol {
  const ElfW(Sym) * entry; /* where the loader reads it */
  uintptr_t address;       /* 0 if there is no such function */
};

/* The function of that name which the file itself defines. */
struct ipm_symbol ipm_function_in(const struct ipm_file *file, const char *name);

/* The same for a variable; 0 if there is none. */
uintptr_t ipm_variable_in(const struct ipm_file *file, const char *name);

/* Whether the file names a symbol that it does not define, and that passes the test. */
bool ipm_file_imports(const struct ipm_file *file, bool only_weak, bool (*test)(const char *name));

/* Whether an exported function holds the address, and has that text in its name, in any letter case. */
bool ipm_function_is_named(const struct ipm_file *file, uintptr_t address, const char *text);
