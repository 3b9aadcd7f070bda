#include "loader/resolve.h"

#include <unistd.h>

#include "loader/bind.h"
#include "loader/redirect.h"
#include "loader/references.h"
#include "loader/symbols.h"
#include "loader/unprofiled.h"
#include "runtime/call.h"
#include "runtime/life_cycle.h"

/* The trampolines jump through the first half, and the redirections through the second. */
extern _Atomic ipm_function ipm_slots[2 * IPM_NAME_COUNT];

static atomic_bool has_seen_start, was_started_by_name, has_unseen_session;
static pid_t loaded_in;

__attribute__((constructor)) static void note_process(void) { loaded_in = getpid(); }

bool ipm_mpi_was_started_by_name(void) { return was_started_by_name; }

static bool starts_mpi(enum ipm_function_id function) {
  return function == IPM_FUNCTION_MPI_Init || function == IPM_FUNCTION_MPI_Init_thread ||
         function == IPM_FUNCTION_MPI_Session_init;
}

/* Another thread may start MPI while it is asked. */
static bool has_started_unseen(int (*is_initialized)(int *)) {
  int yes = 0;
  return !has_seen_start && is_initialized && is_initialized(&yes) == 0 && yes && !has_seen_start;
}

static void warn_of_unseen_start(void) {
  ipm_warn_unprofiled(
      ": MPI was started without passing through IPM; -lipm must come before the MPI library, and another tool in "
      "LD_PRELOAD may need the other order");
}

/* For a job of which no call at all has come this way. */
__attribute__((destructor)) static void look_for_unseen_start(void) {
  const struct ipm_binding *binding = ipm_binding();
  if (has_seen_start || !(binding || ipm_references_may_be_deep()) || getpid() != loaded_in) return;
  void *ask =
      binding ? (void *)binding->is_initialized : ipm_without_redirection(ipm_any_definition("PMPI_Initialized"));
  if (has_started_unseen((int (*)(int *))ask)) warn_of_unseen_start();
}

static void warn_of_no_backend(const struct ipm_binding *binding) {
  ipm_warn_unprofiled(
      ": %s %s", binding->files[0].entry.l_name,
      binding->abi ? "has no backend of this build beside libipm.so; `make backend MPICC=/path/to/its/mpicc` builds one"
                   : "is not compatible with MPICH, Open MPI or the standard ABI");
}

/* A session that IPM has missed leaves MPI_Init its chance. Making a group is the first use of any session. */
static void watch_sessions(const struct ipm_binding *binding, enum ipm_function_id function) {
  if (function == IPM_FUNCTION_MPI_Session_init && binding->real[function] && !binding->wrappers[function])
    ipm_warn_unprofiled(
        " unless it calls MPI_Init: the backend was built from an mpi.h without sessions; `make backend "
        "MPICC=/path/to/its/mpicc` builds one with them");
  else if (function == IPM_FUNCTION_MPI_Group_from_session_pset)
    warn_of_unseen_start();
  else
    return;
  has_unseen_session = true;
}

/* Whether this call goes to its wrapper. */
static bool is_profiled(const struct ipm_binding *binding, enum ipm_function_id function) {
  if (has_seen_start) return true;
  if (ipm_life_prepare() == IPM_OFF) return false;
  if (!binding->wrappers) {
    warn_of_no_backend(binding);
  } else if (has_started_unseen(binding->is_initialized)) {
    warn_of_unseen_start();
  } else {
    if (!has_seen_start) watch_sessions(binding, function);
    return !has_unseen_session || starts_mpi(function);
  }
  ipm_life_disable();
  return false;
}

static ipm_function wrapper_of(const struct ipm_binding *binding, enum ipm_function_id function) {
  return is_profiled(binding, function) && binding->real[function] ? binding->wrappers[function] : NULL;
}

static ipm_function settle(int slot, ipm_function target, ipm_function wrapper) {
  enum ipm_function_id function = ipm_function_of(slot % IPM_NAME_COUNT);
  if (wrapper && target == wrapper && starts_mpi(function)) has_seen_start = true;
  /* A library that tests weak references asks this first. So its slot stays unfilled, and each caller is seen. */
  if (function != IPM_FUNCTION_MPI_Initialized && (has_seen_start || ipm_state() == IPM_OFF)) ipm_slots[slot] = target;
  return target;
}

/* The libraries that came before the MPI was known could not be mended yet. */
static const struct ipm_binding *bind(uintptr_t near) {
  if (ipm_binding()) return ipm_binding();
  const struct ipm_binding *binding = ipm_bind(near);
  if (binding && binding->wrappers && ipm_references_may_be_deep()) ipm_redirect_all(binding->libmpi);
  if (binding) ipm_references_mend_after(ipm_last_lasting_file());
  return binding;
}

static int answer_no(int *flag) { return *flag = 0; }
static int fail(void) { return 1; }

/* For a function that the MPI lacks, which a library that was loaded later may supply, and may take away again. */
static ipm_function find_late(int name) {
  static const struct link_map *_Atomic last_found_in[IPM_NAME_COUNT];
  struct ipm_file file;
  void *function = ipm_definition_from(last_found_in[name], ipm_name_text(name), &file);
  if (!function) function = ipm_definition_from(ipm_first_file(), ipm_name_text(name), &file);
  if (function) last_found_in[name] = file.link;
  if (function) return (ipm_function)ipm_without_redirection(function);
  /* Only a weak reference can have led here. */
  bool is_question =
      ipm_function_of(name) == IPM_FUNCTION_MPI_Initialized || ipm_function_of(name) == IPM_FUNCTION_MPI_Finalized;
  return is_question ? (ipm_function)answer_no : (ipm_function)fail;
}

static ipm_function resolve_name(int name, uintptr_t caller) {
  enum ipm_function_id function = ipm_function_of(name);
  const struct ipm_binding *binding = bind(caller);
  ipm_function next = binding ? ipm_behind(binding, name) : NULL;
  if (!next || function == IPM_FUNCTION_MPI_Initialized) ipm_references_mend_caller(caller);
  if (starts_mpi(function)) was_started_by_name = true;
  ipm_function wrapper = binding ? wrapper_of(binding, function) : NULL;
  /* Another PMPI tool behind this library keeps its MPI_ names; what it passes on then comes here, once each. */
  bool is_ours = wrapper && (ipm_is_profiling_name(name) || !binding->has_tool[function]);
  return is_ours || next ? settle(name, is_ours ? wrapper : next, wrapper) : find_late(name);
}

static bool is_inside_a_wrapper(void) {
  return ipm_thread_is_starting_mpi || (ipm_this_thread() && ipm_thread_doing(ipm_this_thread()) != IPM_IN_PROGRAM);
}

static ipm_function resolve_redirection(int name) {
  enum ipm_function_id function = ipm_function_of(name);
  ipm_function original = ipm_original(name);
  const struct ipm_binding *binding = ipm_asks_for_version(function) ? ipm_binding() : bind((uintptr_t)original);
  if (!binding || !ipm_mpi_holds(binding, original)) {
    if (starts_mpi(function)) ipm_warn_unprofiled(" in the second of two MPI libraries that it has loaded");
    return original;
  }
  ipm_function wrapper = wrapper_of(binding, function);
  if (!wrapper || ipm_mpi_holds(binding, binding->real[function]))
    return settle(IPM_NAME_COUNT + name, wrapper ? wrapper : original, wrapper);
  /* A tool such as Darshan has taken the PMPI_ name, and passes on by dlsym what the wrapper has given it. */
  if (ipm_is_running(ipm_state()) && !is_inside_a_wrapper())
    ipm_warn_unprofiled(" wherever it reaches %s by dlsym, since another tool stands behind IPM", ipm_name_text(name));
  return original;
}

ipm_function ipm_resolve(int slot, uintptr_t caller) {
  IPM_KEEP_ERRNO();
  return slot < IPM_NAME_COUNT ? resolve_name(slot, caller) : resolve_redirection(slot - IPM_NAME_COUNT);
}
