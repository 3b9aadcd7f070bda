#include "tracer/walk.h"

#include <errno.h>
#include <libunwind-ptrace.h>

#include "base/base.h"
#include "tracer/frame_pointer.h"
#include "tracer/image.h"
#include "tracer/stop.h"

/* libunwind's own accessors take the one argument that a walk has. */
static const struct process *walked;
static const struct sleep *asleep; /* NULL if the thread is stopped */
static uintptr_t frame_pointer;    /* of a sleeping thread, once it is found */

static int access_memory(unw_addr_space_t space, unw_word_t address, unw_word_t *value, int writes, void *context) {
  (void)space, (void)context;
  return !writes && read_memory(walked, address, value, sizeof *value) ? 0 : -UNW_EINVAL;
}

static int access_register(unw_addr_space_t space, unw_regnum_t number, unw_word_t *value, int writes, void *context) {
  if (writes) return -UNW_EREADONLYREG;
  if (!asleep) return _UPT_access_reg(space, number, value, 0, context);
  *value = number == UNW_REG_IP ? asleep->instruction : number == UNW_REG_SP ? asleep->stack : 0;
#ifdef __x86_64__
  if (number == UNW_X86_64_RBP) *value = frame_pointer ? frame_pointer : 1; /* 0 would mark the outermost frame */
#endif
  return 0;
}

/* Exported, but declared in no installed header. */
int UNW_OBJ(dwarf_search_unwind_table)(unw_addr_space_t space, unw_word_t address, unw_dyn_info_t *table,
                                       unw_proc_info_t *function, int needs_rules, void *context);

/* libunwind's own search fails in a file whose code lies in several mappings, as libc's does once UCX has patched it.
 */
static int find_function(unw_addr_space_t space, unw_word_t address, unw_proc_info_t *function, int needs_rules,
                         void *context) {
  static const uint8_t usual_encodings[] = {1, 0x1b, 0x03, 0x3b};
  struct {
    uint8_t encodings[sizeof usual_encodings];
    uint32_t rules, count;
  } head;
  const struct mapping *code = code_at(walked, address);
  uintptr_t index = code ? image_of(walked, code).unwind_index : 0;
  if (!index || !read_memory(walked, index, &head, sizeof head) ||
      memcmp(head.encodings, usual_encodings, sizeof usual_encodings) != 0)
    return -UNW_ENOINFO;
  unw_dyn_info_t table = {.start_ip = code->start, .end_ip = code->end, .format = UNW_INFO_FORMAT_REMOTE_TABLE};
  table.u.rti.segbase = index;
  table.u.rti.table_data = index + sizeof head;
  table.u.rti.table_len = head.count * sizeof(int32_t[2]) / sizeof(unw_word_t);
  return UNW_OBJ(dwarf_search_unwind_table)(space, address, &table, function, needs_rules, context);
}

static bool is_ours(uintptr_t address) {
  return strncmp(basename(code_at(walked, address)->path), "libipm.", strlen("libipm.")) == 0;
}

/* The last frame of a walk that broke off. */
struct dead_end {
  uintptr_t function, stack;
};

static struct dead_end follow(unw_cursor_t *cursor, struct stack *stack) {
  struct dead_end end = {0};
  bool was_running = !asleep;
  int step = 1;
  for (stack->depth = 0; step > 0 && stack->depth < MOST_FRAMES; step = unw_step(cursor)) {
    unw_word_t address = 0, top = 0;
    unw_proc_info_t function = {0};
    unw_get_reg(cursor, UNW_REG_IP, &address);
    unw_get_reg(cursor, UNW_REG_SP, &top);
    if (!code_at(walked, address + was_running - 1)) return end;
    /* This also makes libunwind look at the frame's rules, without which it cannot tell a signal's frame. */
    unw_get_proc_info(cursor, &function);
    end = (struct dead_end){function.start_ip, top};
    bool is_signal = unw_is_signal_frame(cursor) > 0;
    if (!is_signal) stack->frames[stack->depth++] = address + was_running;
    if (is_signal && stack->depth && is_ours(stack->frames[stack->depth - 1] - 1)) stack->depth = 0; /* a sample */
    was_running = is_signal;
  }
  return step < 0 ? end : (struct dead_end){0};
}

static void walk(const struct process *process, const struct sleep *sleep, struct stack *stack) {
  unw_accessors_t accessors = _UPT_accessors;
  accessors.access_mem = access_memory;
  accessors.access_reg = access_register;
  accessors.find_proc_info = find_function;
  walked = process;
  asleep = sleep;
  frame_pointer = stack->depth = 0;
  unw_addr_space_t space = unw_create_addr_space(&accessors, 0);
  void *context = _UPT_create(process->pid);
  unw_cursor_t cursor;
  if (space && context && unw_init_remote(&cursor, space, context) == 0) {
    struct dead_end end = follow(&cursor, stack);
    if (asleep && end.function) frame_pointer = find_frame_pointer(process, end.function, end.stack);
    if (frame_pointer && unw_init_remote(&cursor, space, context) == 0) follow(&cursor, stack);
  }
  if (context) _UPT_destroy(context);
  if (space) unw_destroy_addr_space(space);
  asleep = NULL;
}

bool take_stack(const struct process *process, struct stack *stack) {
  enum { TRIES = 20 };
  for (int try = 0; try < TRIES; try++) {
    struct sleep sleep = sleep_of(process);
    if (sleep.instruction) {
      walk(process, &sleep, stack);
      if (strcmp(sleep.text, sleep_of(process).text) == 0) return true;
    } else {
      int signal;
      if (!stop_thread(process, &signal)) return false;
      walk(process, NULL, stack);
      release_thread(process, signal);
      return true;
    }
  }
  return ipm_fail_with(EAGAIN);
}
