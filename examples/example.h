/* What the examples share: regions that need no library, arguments, and memory. */
#ifndef EXAMPLE_H
#define EXAMPLE_H

#include <errno.h>
#include <ipm.h>
#include <mpi.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* MPI_Pcontrol does nothing without a profiler, and a weak symbol is null, so one binary runs with IPM or without. */
#pragma weak ipm_add_flops

static inline void region_begin(const char *name) { MPI_Pcontrol(1, name); }

static inline void region_end(const char *name) { MPI_Pcontrol(-1, name); }

static inline void add_flops(double flops) {
  if (ipm_add_flops) ipm_add_flops(flops);
}

static inline int world_rank(void) {
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  return rank;
}

static inline int world_size(void) {
  int size = 0;
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  return size;
}

/* Ends the job over a fault that this rank alone may have met. */
_Noreturn static inline void fail(const char *what, const char *why) {
  fprintf(stderr, "%s: %s\n", what, why);
  MPI_Abort(MPI_COMM_WORLD, 1);
  exit(1);
}

/* Zeroed doubles. */
static inline double *allocate(size_t count) {
  double *values = calloc(count ? count : 1, sizeof *values);
  if (!values) fail("the problem is too large", strerror(errno));
  return values;
}

/* The arguments that are still to be read. Every rank reads the same ones, so all refuse together. */
struct arguments {
  char **next;
  const char *usage;
};

__attribute__((format(printf, 2, 3))) _Noreturn static inline void refuse(const struct arguments *arguments,
                                                                          const char *format, ...) {
  if (world_rank() == 0) {
    va_list values;
    va_start(values, format);
    vfprintf(stderr, format, values);
    va_end(values);
    fprintf(stderr, "\nusage: %s\n", arguments->usage);
  }
  MPI_Finalize();
  exit(2);
}

static inline struct arguments start_arguments(char **argv, const char *usage) {
  if (argv[1] && (strcmp(argv[1], "-h") == 0 || strcmp(argv[1], "--help") == 0)) {
    if (world_rank() == 0) printf("usage: %s\n", usage);
    MPI_Finalize();
    exit(0);
  }
  return (struct arguments){argv + 1, usage};
}

/* The next argument as a whole number from 1 to `most`; `fallback` if none is left. */
static inline int next_number(struct arguments *arguments, const char *name, int fallback, int most) {
  const char *text = *arguments->next;
  if (!text) return fallback;
  arguments->next++;
  char *end = NULL;
  long value = strtol(text, &end, 10);
  if (*end || value < 1 || value > most)
    refuse(arguments, "%s must be a whole number from 1 to %d, not '%s'", name, most, text);
  return (int)value;
}

/* The place of `text` among `words`, which end with NULL. */
static inline int find_word(const struct arguments *arguments, const char *name, const char *const *words,
                            const char *text) {
  for (int i = 0; words[i]; i++)
    if (strcasecmp(text, words[i]) == 0) return i;
  refuse(arguments, "'%s' is not a %s", text, name);
}

/* The place of the next argument among `words`; 0 if none is left. */
static inline int next_word(struct arguments *arguments, const char *name, const char *const *words) {
  return *arguments->next ? find_word(arguments, name, words, *arguments->next++) : 0;
}

static inline void end_arguments(const struct arguments *arguments) {
  if (*arguments->next) refuse(arguments, "'%s' is one argument too many", *arguments->next);
}

#endif
