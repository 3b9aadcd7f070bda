/* Paths and folders. */
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>

/* The directory that the process started in, which the program may leave or remove. */
const char *ipm_start_folder(void);

/* Takes a relative path from the start folder. False if the result does not fit. */
bool ipm_absolute_path(const char *path, char *result, size_t room);

/* As mkdir -p; sets errno. */
bool ipm_make_folders(const char *path);

/* False where a file of that size would bring the process SIGXFSZ. */
bool ipm_file_may_reach(size_t bytes);
