/* Changing a word of a loaded file, which is most often read-only. */
#pragma once

#include "elf/files.h"

/* The file must be pinned and wholly loaded. False if the system forbids it. */
bool ipm_overwrite(struct ipm_file *file, const void *word, uintptr_t value);
