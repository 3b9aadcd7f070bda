#include "modules/python/layout.h"

#include "base/base.h"
#include "elf/symbols.h"

enum { OLDEST = 10, FIRST_SELF_DESCRIBED = 13, NEWEST = 15 };

struct ipm_python ipm_python;

static bool is_interpreter(const struct ipm_file *file) { return ipm_function_in(file, "Py_Initialize").address; }

bool ipm_python_file(struct ipm_file *file) {
  for (const struct link_map *link = ipm_first_file();; link = link->l_next) {
    *file = ipm_pinned_file(link);
    if ((link == ipm_first_file() || strstr(link->l_name, "libpython")) && is_interpreter(file)) return true;
    if (link == ipm_last_lasting_file()) return false;
  }
}

/* A program that names a library's variable holds the copy that all use. */
static uintptr_t variable(const struct ipm_file *file, const char *name) {
  struct ipm_file program = ipm_pinned_file(ipm_first_file());
  uintptr_t copy = ipm_variable_in(&program, name);
  return copy ? copy : ipm_variable_in(file, name);
}

/* 0 if it is not known. A layout is settled only from the first release candidate on. */
static int minor_version(const struct ipm_file *file) {
  enum { CANDIDATE = 0xc };
  const unsigned long *version = (const unsigned long *)variable(file, "Py_Version");
  if (!version) return ipm_function_in(file, "Py_NewRef").address ? OLDEST : 0; /* 3.10 added one, and 3.11 the other */
  return *version >> 24 == 3 && (*version >> 4 & 0xf) >= CANDIDATE ? (int)(*version >> 16 & 0xff) : 0;
}

/* Without the GIL, the head of every object is longer. */
static void set_objects(struct ipm_python *python, bool is_free_threaded) {
  size_t head = is_free_threaded ? 32 : 16;
  python->object.type = head - 8;
  python->object.size = head;
  python->bytes_data = head + 16;
  python->text.hash = head + 8;
  python->text.flags = head + 16;
  python->text.ascii_data = head + (python->minor < 12 ? 32 : 24);
  python->text.other_data = head + (python->minor < 12 ? 56 : 40);
  python->text.width_unit = is_free_threaded && python->minor >= 14 ? 1 << 8 : 1 << 2;
  python->text.compact_bit = python->text.width_unit << 3;
  python->text.ascii_bit = python->text.width_unit << 4;
}

/* These versions do not describe themselves. `instructions` is where a code object's fixed part ends. */
static void set_fixed_layout(struct ipm_python *python) {
  static const struct ipm_python layouts[] = {
      {.state = {.frame = 24},
       .frame = {.previous = 24, .code = 32, .instruction = 96},
       .code = {.file = 104,
                .name = 112,
                .full_name = 112,
                .lines = 120,
                .first_line = 40,
                .instructions = 176,
                .constants = 56}},
      {.state = {.c_frame = 56, .frame = 8},
       .frame = {.previous = 48, .code = 32, .instruction = 56, .owner = 69},
       .code = {.file = 112,
                .name = 120,
                .full_name = 128,
                .lines = 136,
                .first_line = 72,
                .instructions = 184,
                .constants = 24}},
      {.state = {.c_frame = 56, .frame = 0},
       .frame = {.previous = 8, .code = 0, .instruction = 56, .owner = 70},
       .code = {.file = 112, .name = 120, .full_name = 128, .lines = 136, .first_line = 68, .instructions = 192}},
  };
  python->state = layouts[python->minor - OLDEST].state;
  python->frame = layouts[python->minor - OLDEST].frame;
  python->code = layouts[python->minor - OLDEST].code;
  python->finalising = python->runtime + (python->minor == OLDEST ? 16 : 24);
  set_objects(python, false);
}

/* The runtime starts with _Py_DebugOffsets, a list of offsets whose own order differs by version. These are positions
 * in it, mostly of the first member of a group. */
static bool set_described_layout(struct ipm_python *python) {
  enum { FREE_THREADED = 2, FINALISING = 4, FIRST_INTERPRETER = 5, NEXT_INTERPRETER = 8, THREADS = 9 };
  static const struct {
    uint8_t next_state, state_frame, state_thread, frame, code, copy_number, copies;
  } positions[] = {{21, 23, 24, 29, 35, 0, 0}, {24, 26, 27, 32, 40, 38, 49}, {24, 26, 30, 40, 48, 46, 57}};
  const uint64_t *offsets = (const uint64_t *)python->runtime;
  if (!offsets || memcmp(offsets, "xdebugpy", sizeof *offsets) != 0) return false;
  const __auto_type at = positions[python->minor - FIRST_SELF_DESCRIBED];
  const uint64_t *frame = &offsets[at.frame], *code = &offsets[at.code];
  bool has_copies = offsets[FREE_THREADED] && at.copies;
  python->finalising = python->runtime + offsets[FINALISING];
  python->interpreters.first = offsets[FIRST_INTERPRETER];
  python->interpreters.next = offsets[NEXT_INTERPRETER];
  python->interpreters.threads = offsets[THREADS];
  python->state.frame = offsets[at.state_frame];
  python->state.next = offsets[at.next_state];
  python->state.thread = offsets[at.state_thread];
  python->frame = (__typeof__(python->frame)){frame[0], frame[1], frame[2], frame[4], 0};
  python->code = (__typeof__(python->code)){code[0], code[1], code[2], code[3], code[4], code[8], 0, 0};
  if (has_copies) python->frame.copy_number = offsets[at.copy_number];
  if (has_copies) python->code.copies = offsets[at.copies];
  set_objects(python, offsets[FREE_THREADED]);
  return true;
}

/* The type of code objects states their size, which gives away a build with another layout, such as Py_TRACE_REFS. */
static bool is_confirmed(const struct ipm_python *python) {
  size_t basic_size = python->object.size + 16;
  return python->code_type && python->state_of_this_thread && python->runtime &&
         *(const size_t *)(python->code_type + basic_size) == python->code.instructions;
}

bool ipm_python_learn_layout(void) {
  struct ipm_python *python = &ipm_python;
  struct ipm_file file;
  if (sizeof(uintptr_t) != 8 || !ipm_python_file(&file)) return false;
  python->minor = minor_version(&file);
  if (python->minor < OLDEST || python->minor > NEWEST) return false;
  python->is_program = file.link == ipm_first_file();
  python->code_type = variable(&file, "PyCode_Type");
  python->runtime = variable(&file, "_PyRuntime");
  python->state_of_this_thread = (uintptr_t(*)(void))ipm_function_in(&file, "PyGILState_GetThisThreadState").address;
  python->instruction_mask = python->minor == OLDEST ? UINT32_MAX : UINT64_MAX;
  if (python->minor < FIRST_SELF_DESCRIBED)
    set_fixed_layout(python);
  else if (!set_described_layout(python))
    return false;
  return is_confirmed(python);
}
