#include "tracer/write.h"

#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <sys/stat.h>

struct binary {
  const struct mapping *code;
  uintptr_t base;
  char build_id[72];
};

static void read_build_id(const struct process *process, const ElfW(Phdr) * notes, struct binary *binary) {
  struct {
    ElfW(Nhdr) head;
    char name[4];
    uint8_t bytes[(sizeof binary->build_id - 1) / 2];
  } note;
  uintptr_t at = binary->base + notes->p_vaddr, end = at + notes->p_memsz;
  for (; at < end && read_memory(process, at, &note, sizeof note);
       at += sizeof note.head + (note.head.n_namesz + 3UL) / 4 * 4 + (note.head.n_descsz + 3UL) / 4 * 4) {
    if (note.head.n_type != NT_GNU_BUILD_ID || memcmp(note.name, "GNU", sizeof note.name) != 0) continue;
    for (size_t byte = 0; byte < note.head.n_descsz && byte < sizeof note.bytes; byte++)
      snprintf(binary->build_id + 2 * byte, 3, "%02x", note.bytes[byte]);
  }
}

/* From memory, since the file may have been replaced. Code that was made at run time has no headers. */
static struct binary describe(const struct process *process, const struct mapping *code) {
  struct binary binary = {.code = code, .base = code->file_start};
  ElfW(Ehdr) head;
  ElfW(Phdr) segment;
  if (!read_memory(process, code->file_start, &head, sizeof head) || memcmp(head.e_ident, ELFMAG, SELFMAG) != 0)
    return binary;
  bool has_base = false;
  for (size_t at = 0; at < head.e_phnum; at++) {
    if (!read_memory(process, code->file_start + head.e_phoff + at * sizeof segment, &segment, sizeof segment)) break;
    if (segment.p_type == PT_LOAD && !has_base) binary.base -= segment.p_vaddr - segment.p_offset;
    has_base |= segment.p_type == PT_LOAD;
    if (segment.p_type == PT_NOTE && segment.p_align == 4) read_build_id(process, &segment, &binary);
  }
  return binary;
}

static void write_binary(struct ipm_xml *xml, const struct process *process, const struct binary *binary, size_t id) {
  char program[PATH_MAX];
  const char *path = binary->code->path;
  struct stat status = {0};
  read_link(process, "exe", program, sizeof program);
  stat(path, &status);
  size_t length = strlen(path);
  bool is_program = length && strncmp(program, path, length) == 0 && strchr(" ", program[length]); /* " (deleted)" */
  IPM_TAG(xml, "<binary", "/>", COUNT("id", id), TEXT("kind", is_program ? "program" : "library"),
          TEXT("path", length ? path : "[generated code]"), TEXT("build_id", binary->build_id),
          COUNT("size", status.st_size),
          COUNT("mtime_ns", status.st_mtim.tv_sec * 1000000000ULL + status.st_mtim.tv_nsec));
}

void write_stack(struct ipm_xml *xml, const struct process *process, const struct stack *stack) {
  static struct binary binaries[MOST_FRAMES];
  size_t count = 0;
  ipm_xml_raw(xml, " frames=\"");
  for (size_t at = 0; at < stack->depth; at++) {
    const struct mapping *code = code_at(process, stack->frames[at] - 1);
    size_t id = 0;
    while (id < count && binaries[id].code->file_start != code->file_start) id++;
    if (id == count) binaries[count++] = describe(process, code);
    if (at) ipm_xml_raw(xml, " ");
    ipm_xml_number(xml, id, 10);
    ipm_xml_raw(xml, "+");
    ipm_xml_number(xml, stack->frames[at] - binaries[id].base, 16);
  }
  ipm_xml_raw(xml, "\"><binaries>");
  for (size_t id = 0; id < count; id++) write_binary(xml, process, &binaries[id], id);
  ipm_xml_raw(xml, "</binaries></stack>");
}
