/* The spool files in some folders, and the parts that jobs have left in or beneath them. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "store/records.h"

struct spool_file {
  char *path;
  char cookie[sizeof((struct ipm_identity *)0)->cookie];
  int rank;
  int64_t job_time;       /* in seconds */
  bool is_copy_of_living; /* its rank held no lock on the copy */
};

/* Sorted by job, oldest first, and then by rank. */
struct spool_files {
  struct spool_file *files;
  size_t count;
};

struct spool_files find_spool_files(char **folders, int count, bool with_parts);
void free_spool_files(struct spool_files all);

/* The files of the job that starts at that place in the list. */
struct spool_files job_at(struct spool_files all, size_t first);

bool rank_is_alive(const struct spool_file *file);

/* The first record alone, unchecked. False if there is none of the present format. */
bool read_rank_record(const struct spool_file *file, struct ipm_rank *rank);

/* A copy of the file's bytes, to be freed; NULL, with errno, if it can't be read. */
void *read_spool_file(const struct spool_file *file, size_t *bytes);

/* Where `ipm-recover --copy` puts the spools of living ranks, below its destination. */
#define LIVING_FOLDER "ipm-living"

bool copy_spool_file(const struct spool_file *file, const char *folder);

/* Moves the file into another folder, which may be on another file system. */
bool move_spool_file(const struct spool_file *file, const char *folder);
