#include "modules/python/lines.h"

#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/lock.h"
#include "base/paths.h"
#include "modules/python/layout.h"
#include "stacks/scripts.h"

enum { LONGEST_NAME = 255, INSTRUCTION_BYTES = 2, LONGEST_TABLE = 64 << 20 };

struct ipm_map ipm_python_lines;

/* Under the lock. It is not on the stack, which in a signal handler may be tiny. */
static struct ipm_reader reader;

static uintptr_t word_at(uintptr_t address) {
  uintptr_t word;
  IPM_PEEK(&reader, address, &word);
  return word;
}

/* In bytes; negative before the function begins. Without the GIL, a thread may run a copy of the instructions. */
static int64_t offset_of_instruction(uintptr_t frame, uintptr_t code) {
  const struct ipm_python *python = &ipm_python;
  uintptr_t instruction = word_at(frame + python->frame.instruction), first = code + python->code.instructions;
  if (python->minor == 10) return (int64_t)(int32_t)instruction * INSTRUCTION_BYTES;
  uint32_t copy = python->frame.copy_number ? word_at(frame + python->frame.copy_number) : 0;
  if (copy) first = word_at(word_at(code + python->code.copies) + (1UL + copy) * sizeof first);
  return (int64_t)(instruction - first);
}

/* A table of lines, read entry by entry. */
struct table {
  uintptr_t at, end;
  int64_t covered; /* bytes of instructions */
  int64_t line;
};

static uint8_t next_byte(struct table *table) {
  uint8_t byte = 0;
  if (table->at < table->end) IPM_PEEK(&reader, table->at++, &byte);
  return byte;
}

/* An entry of 3.10 is a length and a change of line. False if it has no line. */
static bool read_pair(struct table *table) {
  table->covered += next_byte(table);
  int change = (next_byte(table) ^ 0x80) - 0x80;
  if (change != INT8_MIN) table->line += change;
  return change != INT8_MIN;
}

/* Six bits to a byte, the lowest first. The lowest of all is the sign. */
static int64_t read_signed(struct table *table) {
  enum { MORE = 64 };
  uint64_t bits = 0;
  for (unsigned shift = 0, byte = MORE; (byte & MORE) && shift < 36; shift += 6) {
    byte = next_byte(table);
    bits |= (uint64_t)(byte % MORE) << shift;
  }
  return bits & 1 ? -(int64_t)(bits >> 1) : (int64_t)(bits >> 1);
}

/* From 3.11 on, only an entry's first byte has the top bit. It holds the entry's form and length. */
static bool read_location(struct table *table) {
  enum { FIRST_BYTE = 0x80, SAME_LINE = 10, NO_COLUMNS = 13, NO_LOCATION = 15 };
  uint8_t first = next_byte(table);
  while (!(first & FIRST_BYTE) && table->at < table->end && !reader.has_failed) first = next_byte(table);
  int form = first >> 3 & 15;
  if (!(first & FIRST_BYTE)) return false;
  table->covered += (int64_t)((first & 7) + 1) * INSTRUCTION_BYTES;
  if (form == NO_LOCATION) return false;
  if (form >= SAME_LINE) table->line += form < NO_COLUMNS ? form - SAME_LINE : read_signed(table);
  return true;
}

/* An instruction without a line, as some jumps are, takes the last before it. 0 if there is none. */
static uint32_t line_at(uintptr_t code, int64_t offset) {
  const struct ipm_python *python = &ipm_python;
  uintptr_t bytes = word_at(code + python->code.lines), data = bytes + python->bytes_data;
  struct table table = {data, data + word_at(bytes + python->object.size) % LONGEST_TABLE, 0,
                        (int32_t)word_at(code + python->code.first_line)};
  int64_t line = 0;
  while (table.covered <= offset && table.at < table.end && !reader.has_failed)
    if (python->minor == 10 ? read_pair(&table) : read_location(&table)) line = table.line;
  return table.covered > offset && line > 0 ? line : 0;
}

/* Python keeps a byte of a path that is no UTF-8 as a lone surrogate. */
static char *put_utf8(char *to, uint32_t point) {
  if (point < 0x80 || (point >= 0xdc80 && point <= 0xdcff)) {
    *to = (char)point;
    return to + 1;
  }
  int more = point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
  *to++ = (char)(0xff80 >> more | point >> 6 * more);
  while (more--) *to++ = (char)(0x80 | (point >> 6 * more & 0x3f));
  return to;
}

/* Copies as much of a str as fits, and returns its end. That of a subclass lies elsewhere, and is not read. */
static char *copy_text(uintptr_t text, char *to, size_t room) {
  const struct ipm_python *python = &ipm_python;
  uint32_t flags = word_at(text + python->text.flags), width = flags / python->text.width_unit % 8;
  if (!(flags & python->text.compact_bit) || width > sizeof(uint32_t)) return stpcpy(to, "<unknown>");
  uintptr_t at = text + (flags & python->text.ascii_bit ? python->text.ascii_data : python->text.other_data);
  const char *last = to + room - sizeof(uint32_t) - 1;
  for (size_t left = word_at(text + python->object.size); left && to <= last; left--, at += width) {
    uint32_t point = 0;
    if (!ipm_peek(&reader, at, &point, width)) break;
    to = put_utf8(to, point && point != '\n' ? point : ' ');
  }
  *to = '\0';
  return to;
}

/* A name such as <string> or <frozen os> is no file that the user could open, so what called it is wanted too. */
static bool is_library(const char *path) {
  static const char folders[][16] = {"/site-packages/", "/dist-packages/", "/lib/python3", "/lib64/python3"};
  for (size_t at = 0; at < IPM_LENGTH(folders); at++)
    if (strstr(path, folders[at])) return true;
  return path[0] == '<';
}

static uint64_t describe(uintptr_t code, uint32_t line) {
  static char given[PATH_MAX], function[LONGEST_NAME + 1 + PATH_MAX];
  char *path = stpcpy(copy_text(word_at(code + ipm_python.code.full_name), function, LONGEST_NAME + 1), "\n");
  copy_text(word_at(code + ipm_python.code.file), given, sizeof given);
  if (reader.has_failed) return IPM_NO_LINE;
  /* runpy, and so `python -m mpi4py`, leaves a script's path as it was typed. */
  bool is_found = given[0] != '/' && given[0] != '<' && ipm_absolute_path(given, path, PATH_MAX) &&
                  syscall(SYS_faccessat, AT_FDCWD, path, F_OK) == 0;
  if (!is_found) stpcpy(path, given);
  uint64_t frame = ipm_script_frame(function, line);
  return frame ? frame | (is_library(path) ? IPM_LIBRARY_LINE : 0) : IPM_LOST_LINE;
}

uint64_t ipm_python_learn_line(uint64_t key, uintptr_t frame, uintptr_t code) {
  IPM_LOCKED();
  reader = (struct ipm_reader){0};
  uint32_t number = line_at(code, offset_of_instruction(frame, code));
  uint64_t line = number ? describe(code, number) : IPM_NO_LINE;
  if (reader.has_failed) return IPM_NO_LINE;
  while (!ipm_map_put(&ipm_python_lines, key, line)) ipm_map_clear(&ipm_python_lines);
  return line;
}
