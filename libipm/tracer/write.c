#include "tracer/write.h"

#include <limits.h>
#include <sys/stat.h>

#include "tracer/image.h"

struct binary {
  const struct mapping *code;
  struct image image;
};

static void write_binary(struct ipm_xml *xml, const struct process *process, const struct binary *binary, size_t id) {
  char program[PATH_MAX];
  const char *path = binary->code->path;
  struct stat status = {0};
  read_link(process, "exe", program, sizeof program);
  stat(path, &status);
  size_t length = strlen(path);
  bool is_program = length && strncmp(program, path, length) == 0 && strchr(" ", program[length]); /* " (deleted)" */
  IPM_TAG(xml, "<binary", "/>", COUNT("id", id), TEXT("kind", is_program ? "program" : "library"),
          TEXT("path", length ? path : "[generated code]"), TEXT("build_id", binary->image.build_id),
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
    if (id == count) binaries[count++] = (struct binary){code, image_of(process, code)};
    if (at) ipm_xml_raw(xml, " ");
    ipm_xml_number(xml, id, 10);
    ipm_xml_raw(xml, "+");
    ipm_xml_number(xml, stack->frames[at] - binaries[id].image.base, 16);
  }
  ipm_xml_raw(xml, "\"><binaries>");
  for (size_t id = 0; id < count; id++) write_binary(xml, process, &binaries[id], id);
  ipm_xml_raw(xml, "</binaries></stack>");
}
