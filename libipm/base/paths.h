/* Paths, folders and small files. */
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

/* Reads a small file such as those in /proc, and terminates the text. Returns its length: 0 if it cannot be read. */
size_t ipm_read_file(const char *path, char *text, size_t room);

/* False where a file of that size would bring the process SIGXFSZ. */
bool ipm_file_may_reach(size_t bytes);
