#include "tracer/process.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char *after_words(char *text, int words) {
  for (; words; words--) {
    text += strcspn(text, " ");
    text += strspn(text, " ");
  }
  return text;
}

/* A line is START-END RIGHTS OFFSET DEVICE INODE PATH. */
static struct mapping parse_mapping(char *line, const struct mapping *before) {
  static const char deleted[] = " (deleted)";
  char *rest, *end = line + strcspn(line, "\n");
  *end = '\0';
  if ((size_t)(end - line) > strlen(deleted) && strcmp(end - strlen(deleted), deleted) == 0) end[-strlen(deleted)] = 0;
  struct mapping mapping = {.start = strtoull(line, &rest, 16), .path = strdup(after_words(line, 5))};
  mapping.end = strtoull(rest + 1, NULL, 16);
  mapping.is_code = after_words(line, 1)[2] == 'x';
  bool goes_on = before && mapping.path && strcmp(before->path, mapping.path) == 0;
  mapping.file_start = goes_on ? before->file_start : mapping.start;
  return mapping;
}

static bool read_mappings(struct process *process) {
  FILE *file = fdopen(openat(process->folder, "maps", O_RDONLY), "r");
  if (!file) return false;
  char *line = NULL;
  size_t room = 0, count = 0, last_file = 0;
  while (getline(&line, &room, file) > 0) {
    struct mapping *all =
        count & (count - 1) ? process->mappings : realloc(process->mappings, (2 * count + 1) * sizeof *all);
    if (!all) break;
    process->mappings = all;
    all[count] = parse_mapping(line, count ? &all[last_file] : NULL);
    if (!all[count].path) break;
    if (all[count].path[0]) last_file = count;
    count++;
  }
  process->mapping_count = count;
  free(line);
  fclose(file);
  return true;
}

bool open_process(struct process *process, pid_t pid) {
  char path[32];
  snprintf(path, sizeof path, "/proc/%d", pid);
  *process = (struct process){.pid = pid, .folder = open(path, O_RDONLY | O_DIRECTORY)};
  if (process->folder < 0) return false;
  process->memory = openat(process->folder, "mem", O_RDONLY);
  return process->memory >= 0 && read_mappings(process);
}

bool read_memory(const struct process *process, uintptr_t address, void *to, size_t bytes) {
  return pread(process->memory, to, bytes, (off_t)address) == (ssize_t)bytes;
}

bool read_fact(const struct process *process, const char *name, char *text, size_t room) {
  int fd = openat(process->folder, name, O_RDONLY);
  ssize_t length = fd < 0 ? 0 : read(fd, text, room - 1);
  if (fd >= 0) close(fd);
  text[length > 0 ? length : 0] = '\0';
  return length > 0;
}

void read_link(const struct process *process, const char *name, char *path, size_t room) {
  ssize_t length = readlinkat(process->folder, name, path, room - 1);
  path[length > 0 ? length : 0] = '\0';
}

const char *status_of(const struct process *process, const char *name) {
  static char text[16384];
  char label[32];
  read_fact(process, "status", text, sizeof text);
  snprintf(label, sizeof label, "\n%s:\t", name);
  const char *line = strstr(text, label);
  return line ? line + strlen(label) : "";
}

const struct mapping *code_at(const struct process *process, uintptr_t address) {
  for (size_t at = 0; at < process->mapping_count; at++) {
    const struct mapping *mapping = &process->mappings[at];
    if (mapping->is_code && mapping->start <= address && address < mapping->end) return mapping;
  }
  return NULL;
}

bool maps_file(const struct process *process, const char *name) {
  for (size_t at = 0; at < process->mapping_count; at++)
    if (strcmp(basename(process->mappings[at].path), name) == 0) return true;
  return false;
}
