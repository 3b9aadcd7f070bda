/* Another process, as /proc shows it. Nothing here disturbs it. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

struct mapping {
  uintptr_t start, end;
  uintptr_t file_start; /* where the file's first byte lies */
  bool is_code;
  char *path; /* empty for anonymous memory */
};

struct process {
  pid_t pid;
  int folder; /* its own in /proc, which never comes to mean a later process of the same number */
  int memory;
  struct mapping *mappings;
  size_t mapping_count;
};

/* False, with errno, if it is gone or may not be looked at. */
bool open_process(struct process *process, pid_t pid);

bool read_memory(const struct process *process, uintptr_t address, void *to, size_t bytes);

/* The start of one of its files in /proc, or where such a link leads. Empty if that cannot be read. */
bool read_fact(const struct process *process, const char *name, char *text, size_t room);
void read_link(const struct process *process, const char *name, char *path, size_t room);

/* The value of a line of its status, such as "State", as text that lasts until the next call. */
const char *status_of(const struct process *process, const char *name);

const struct mapping *code_at(const struct process *process, uintptr_t address);
bool maps_file(const struct process *process, const char *name);
