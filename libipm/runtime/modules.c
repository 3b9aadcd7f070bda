#include "runtime/modules.h"

/* The linker's names for the ends of the section. They are weak, since a program may have no module. */
extern const struct ipm_module *const __start_ipm_modules[] __attribute__((weak, visibility("hidden")));
extern const struct ipm_module *const __stop_ipm_modules[] __attribute__((weak, visibility("hidden")));

#define FOR_EACH_MODULE(module) \
  for (const struct ipm_module *const *(module) = __start_ipm_modules; (module) < __stop_ipm_modules; (module)++)

void ipm_modules_notify(enum ipm_event event) {
  FOR_EACH_MODULE (module)
    if ((*module)->on[event]) (*module)->on[event]();
}

void ipm_modules_start_thread(void) {
  FOR_EACH_MODULE (module)
    if ((*module)->on_thread_start) (*module)->on_thread_start();
}

void ipm_modules_note_os_thread(struct ipm_os_thread *thread, bool begins) {
  FOR_EACH_MODULE (module)
    if ((*module)->on_os_thread) (*module)->on_os_thread(thread, begins);
}

void ipm_modules_tick(void) {
  FOR_EACH_MODULE (module)
    if ((*module)->on_tick) (*module)->on_tick();
}

void ipm_modules_read_counters(uint64_t values[IPM_MAX_COUNTERS]) {
  FOR_EACH_MODULE (module)
    if ((*module)->read_counters) (*module)->read_counters(values);
}

enum ipm_owner ipm_modules_classify(const struct ipm_file *file, const char *path) {
  FOR_EACH_MODULE (module) {
    enum ipm_owner owner = (*module)->classify ? (*module)->classify(file, path) : IPM_OWNER_LIBRARY;
    if (owner != IPM_OWNER_LIBRARY) return owner;
  }
  return IPM_OWNER_LIBRARY;
}

enum ipm_verdict ipm_modules_judge(const struct ipm_indirect_call *call) {
  FOR_EACH_MODULE (module)
    if ((*module)->judge && (*module)->family == ipm_call_table[call->id].family) return (*module)->judge(call);
  /* Inside a call, the libraries that may be working for it are too many to list. */
  bool is_programs = call->outer ? call->origin.reaches_program : !ipm_owner_is_wrapped(call->origin.owner);
  return is_programs ? IPM_THE_PROGRAMS : IPM_NOT_THE_PROGRAMS;
}
