/* The Python module: a script's own lines in sites and samples, and its name for the job. */
#include "modules/python/frames.h"
#include "modules/python/job_name.h"
#include "modules/python/layout.h"
#include "runtime/modules.h"

static void prepare(void) {
  static struct ipm_interpreter python = {false, ipm_python_list_for_site, ipm_python_extend_walk,
                                          ipm_python_list_for_sample};
  if (!ipm_python_learn_layout()) return;
  python.is_program = ipm_python.is_program;
  ipm_interpreter = &python;
}

static void start(void) { ipm_python.runs_script = ipm_python_name_job(); }

/* Which of Python's own modules are built in differs from one installation to the next. ctypes calls through libffi. */
static enum ipm_owner classify(const struct ipm_file *file, const char *path) {
  static const struct ipm_known_file known_files[] = {{"libffi.", IPM_OWNER_RUNTIME}};
  (void)file;
  if (!ipm_interpreter) return IPM_OWNER_LIBRARY;
  if (strstr(path, "/lib-dynload/")) return IPM_OWNER_INTERPRETER;
  return ipm_owner_by_name(path, known_files, IPM_LENGTH(known_files));
}

IPM_MODULE(.on[IPM_PREPARE] = prepare, .on[IPM_START] = start, .classify = classify);
