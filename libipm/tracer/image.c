#include "tracer/image.h"

#include <link.h>
#include <stdio.h>
#include <string.h>

static void read_build_id(const struct process *process, const ElfW(Phdr) * notes, struct image *image) {
  struct {
    ElfW(Nhdr) head;
    char name[4];
    uint8_t bytes[(sizeof image->build_id - 1) / 2];
  } note;
  uintptr_t at = image->base + notes->p_vaddr, end = at + notes->p_memsz;
  for (; at < end && read_memory(process, at, &note, sizeof note);
       at += sizeof note.head + (note.head.n_namesz + 3UL) / 4 * 4 + (note.head.n_descsz + 3UL) / 4 * 4) {
    if (note.head.n_type != NT_GNU_BUILD_ID || memcmp(note.name, "GNU", sizeof note.name) != 0) continue;
    for (size_t byte = 0; byte < note.head.n_descsz && byte < sizeof note.bytes; byte++)
      snprintf(image->build_id + 2 * byte, 3, "%02x", note.bytes[byte]);
  }
}

struct image image_of(const struct process *process, const struct mapping *code) {
  struct image image = {.base = code->file_start};
  ElfW(Ehdr) head;
  ElfW(Phdr) segment;
  if (!read_memory(process, code->file_start, &head, sizeof head) || memcmp(head.e_ident, ELFMAG, SELFMAG) != 0)
    return image;
  bool has_base = false;
  for (size_t at = 0; at < head.e_phnum; at++) {
    if (!read_memory(process, code->file_start + head.e_phoff + at * sizeof segment, &segment, sizeof segment)) break;
    if (segment.p_type == PT_LOAD && !has_base) image.base -= segment.p_vaddr - segment.p_offset;
    has_base |= segment.p_type == PT_LOAD;
    if (segment.p_type == PT_GNU_EH_FRAME) image.unwind_index = image.base + segment.p_vaddr;
    if (segment.p_type == PT_NOTE && segment.p_align == 4) read_build_id(process, &segment, &image);
  }
  return image;
}
