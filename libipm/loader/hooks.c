/* What IPM does before the program's dlsym, dlopen and dlmopen. Each hook returns the real function, which
 * trampoline.inc then jumps to. So that sees the program as its caller, and its result and dlerror are its own.
 *
 * The hooks use the loader, but only the lock that the call itself is about to take: never dl_iterate_phdr's. */
#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <unistd.h>

#include "loader/bind.h"
#include "loader/memory_changes.h"
#include "loader/next.h"
#include "loader/redirect.h"
#include "loader/references.h"
#include "loader/resolve.h"
#include "loader/symbols.h"
#include "loader/unprofiled.h"
#include "runtime/call.h"

DECLARE_NEXT(dlopen);
DECLARE_NEXT(dlmopen);

/* No hook runs after a dlopen. But a program enters what it has opened by dlsym, so that is when IPM looks at it. */
static IPM_THREAD_LOCAL unsigned unexamined_loads;
static IPM_THREAD_LOCAL void *last_examined;

static _Atomic pid_t maker_of_namespaces;

static void warn_of_namespace(void) {
  ipm_warn_unprofiled(" in a library that it opened with dlmopen, which has an MPI of its own there");
}

static bool is_in_other_namespace(void *handle) {
  Lmid_t space;
  return maker_of_namespaces && dlinfo(handle, RTLD_DI_LMID, &space) == 0 && space != LM_ID_BASE;
}

/* A library may do all its work in its constructor, and never be asked for a symbol. */
__attribute__((destructor)) static void look_into_namespaces(void) {
  if (!maker_of_namespaces || maker_of_namespaces != getpid()) return;
  const struct link_map *first;
  for (int number = 0; (first = ipm_other_namespace(number)); number++)
    if (ipm_definition_from(first, IPM_LANDMARK, &(struct ipm_file){0})) warn_of_namespace();
}

/* `name` may be IPM_NO_NAME, for all of them. */
static void redirect_mpi_at(const void *landmark, int name) {
  void *libmpi = landmark && !ipm_is_turned_off() ? ipm_open_file_holding(landmark) : NULL;
  if (!libmpi) return;
  if (name == IPM_NO_NAME)
    ipm_redirect_all(libmpi);
  else
    ipm_redirect(libmpi, name);
  dlclose(libmpi);
}

static void *landmark_in_use(void) {
  return ipm_dlsym(ipm_binding() ? ipm_binding()->libmpi : RTLD_NEXT, IPM_LANDMARK);
}

static void before_load(int flags) {
  IPM_KEEP_ERRNO();
  ipm_last_lasting_file();
  if (flags & RTLD_NOLOAD) return;
  if (!ipm_thread_is_starting_mpi) ipm_references_withdraw_missing_names(); /* MPI's own plug-ins have no need */
  if (flags & RTLD_DEEPBIND) {
    ipm_references_expect_deep_binding();
    redirect_mpi_at(landmark_in_use(), IPM_NO_NAME);
  }
  unexamined_loads++;
  last_examined = NULL;
}

void *ipm_before_dlopen(const char *path, int flags);
void *ipm_before_dlopen(const char *path, int flags) {
  (void)path;
  before_load(flags);
  return ipm_next_function(&next_dlopen);
}

void *ipm_before_dlmopen(Lmid_t space, const char *path, int flags);
void *ipm_before_dlmopen(Lmid_t space, const char *path, int flags) {
  (void)path;
  if (space != LM_ID_BASE) maker_of_namespaces = getpid();
  before_load(space == LM_ID_BASE ? flags : 0);
  return ipm_next_function(&next_dlmopen);
}

/* Without an MPI only the file itself is mended, since that needs no unusual system call. */
static void examine(void *handle) {
  void *landmark = ipm_dlsym(handle, IPM_LANDMARK);
  if (is_in_other_namespace(handle)) {
    if (landmark) warn_of_namespace();
    return;
  }
  ipm_forget_libraries();
  if (handle == ipm_first_file()) return;
  if (ipm_references_may_be_deep()) redirect_mpi_at(landmark, IPM_NO_NAME);
  ipm_references_mend(handle);
  if (landmark || ipm_binding()) ipm_references_mend_after(handle);
}

static void examine_once(void *handle) {
  IPM_KEEP_ERRNO();
  unsigned others = unexamined_loads - 1;
  unexamined_loads = 0; /* for the calls of dlsym that this leads to */
  examine(handle);
  unexamined_loads = others;
  last_examined = handle;
}

static bool is_handle(const void *handle) { return handle != RTLD_DEFAULT && handle != RTLD_NEXT; }

/* Fails as dlsym does, by asking the C library. Before glibc 2.24, a failure of RTLD_NEXT leaves nothing for dlerror.
 */
static void *find_nothing(void *handle, const char *text) {
  IPM_KEEP_ERRNO();
  handle = dlopen(LIBC_SO, RTLD_LAZY | RTLD_NOLOAD);
  return handle ? ipm_glibc_dlsym()(handle, text) : NULL;
}

/* A program that calls MPI by name, and asks a handle for a PMPI_ name, means to pass all profilers by; benchmarks of
 * profilers do. A tool that has taken the MPI_ name asks so too, but only to pass the program's calls on. */
static bool wants_bare_function(const struct ipm_binding *binding, int name) {
  if (!binding || !ipm_is_profiling_name(name) || !ipm_mpi_was_started_by_name()) return false;
  void *first = ipm_without_redirection(ipm_dlsym(RTLD_DEFAULT, ipm_name_text(ipm_mpi_name(ipm_function_of(name)))));
  return !first || ipm_mpi_holds(binding, (ipm_function)first);
}

/* False if the look-up would find one of the visible trampolines, in a process without MPI. */
static bool prepare_look_up(void *handle, const char *text) {
  IPM_KEEP_ERRNO();
  int name = ipm_name_number(text);
  if (name == IPM_NO_NAME || (is_handle(handle) && is_in_other_namespace(handle))) return true;
  const struct ipm_binding *binding = ipm_binding();
  if (binding && !is_handle(handle)) {
    if (!ipm_mpi_holds(binding, ipm_original(name)) && !ipm_is_turned_off()) ipm_redirect(binding->libmpi, name);
    return true;
  }
  uintptr_t found = (uintptr_t)ipm_dlsym(is_handle(handle) ? handle : RTLD_DEFAULT, text);
  if (found == ipm_redirection(name) || wants_bare_function(binding, name)) return true;
  redirect_mpi_at(is_handle(handle) ? ipm_dlsym(handle, IPM_LANDMARK) : ipm_next_definition(IPM_LANDMARK), name);
  return !ipm_is_trampoline(found) || ipm_next_definition(text);
}

/* Sanitizers and allocators ask RTLD_NEXT for the C library's functions before anything works, so that leads to no
 * other call than of dlsym itself. Another library may stand in front of dlsym too, and has its turn after this one. */
void *ipm_before_dlsym(void *handle, const char *text);
IPM_BEFORE_SANITIZERS void *ipm_before_dlsym(void *handle, const char *text) {
  static void *volatile next;
  if (!next) next = ipm_glibc_dlsym()(RTLD_NEXT, "dlsym");
  if (!next) next = (void *)ipm_glibc_dlsym();
  if (unexamined_loads && handle != last_examined && is_handle(handle)) examine_once(handle);
  bool may_be_of_mpi = text && (text[0] == 'M' || text[0] == 'P');
  return !may_be_of_mpi || prepare_look_up(handle, text) ? next : (void *)find_nothing;
}
