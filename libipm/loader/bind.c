/* At the first MPI call: finds the process's MPI, loads the backend for its ABI, and fills the trampolines' slots. */
#include "loader/bind.h"

#include <dirent.h>
#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "backend_stamp.h"
#include "base/messages.h"
#include "base/paths.h"
#include "loader/backend.h"
#include "loader/symbols.h"
#include "loader/weak_references.h"
#include "runtime/life_cycle.h"
#include "store/store.h"

enum { BY_MPI_NAME, BY_PMPI_NAME, NAMES };

_Atomic uintptr_t ipm_address_in_libmpi, ipm_address_of_next_init;
IPM_THREAD_LOCAL uintptr_t ipm_last_pmpi_caller;

/* The trampolines jump through these. */
_Atomic ipm_function ipm_slots[IPM_FUNCTION_COUNT][NAMES];

#define PROFILING_NAME(name) "P" #name,
static const char profiling_names[IPM_FUNCTION_COUNT][40] = {IPM_FUNCTIONS(PROFILING_NAME)};

static ipm_function targets[IPM_FUNCTION_COUNT][NAMES], real[IPM_FUNCTION_COUNT];
static void *libmpi;
static atomic_bool is_bound;
static pid_t bound_in;

static const char *name_of(int function, int by) { return profiling_names[function] + (by == BY_MPI_NAME); }

static void *file_holding(const void *address) {
  Dl_info place;
  return address && dladdr(address, &place) ? place.dli_fbase : NULL;
}

/* The program may hold the live copy of one of libmpi's objects, so the global scope comes first. */
static void *find_object(const char *name) {
  void *object = dlsym(RTLD_DEFAULT, name);
  return object ? object : dlsym(libmpi, name);
}

static void *find_function(const char *name) {
  void *function = dlsym(RTLD_NEXT, name);
  return function || !libmpi ? function : dlsym(libmpi, name);
}

static const char *abi_of(const void *base) {
  /* The first two also have the third's function, in their newer releases. */
  static const char markers[][2][24] = {
      {"ompi_mpi_comm_world", "openmpi"}, {"MPIR_Dup_fn", "mpich"}, {"MPI_Abi_get_version", "abi"}};
  for (size_t at = 0; at < IPM_LENGTH(markers); at++)
    if (file_holding(dlsym(libmpi, markers[at][0])) == base) return markers[at][1];
  return NULL;
}

static const ipm_function *start_backend(const char *folder, const char *name) {
  char path[2 * PATH_MAX];
  snprintf(path, sizeof path, "%s/%s", folder, name);
  void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
  const struct ipm_backend *backend = library ? dlsym(library, IPM_BACKEND_SYMBOL) : NULL;
  return backend && strcmp(backend->stamp, IPM_BACKEND_STAMP) == 0 ? backend->start(real, find_object) : NULL;
}

/* A backend serves every release of its ABI. The one built from the newest mpi.h knows the most calls. */
static const ipm_function *load_backend(const char *abi) {
  char prefix[32], given[PATH_MAX], folder[PATH_MAX];
  Dl_info self;
  struct dirent **entries;
  if (!dladdr(profiling_names, &self) || !ipm_absolute_path(self.dli_fname, given, sizeof given) ||
      !realpath(given, folder))
    return NULL;
  *strrchr(folder, '/') = '\0';
  snprintf(prefix, sizeof prefix, "libipm-%s-", abi);
  const ipm_function *wrappers = NULL;
  int count = scandir(folder, &entries, NULL, versionsort);
  for (int at = count - 1; at >= 0; free(entries[at--]))
    if (!wrappers && strncmp(entries[at]->d_name, prefix, strlen(prefix)) == 0)
      wrappers = start_backend(folder, entries[at]->d_name);
  if (count >= 0) free(entries);
  return wrappers;
}

static const ipm_function *choose_wrappers(const Dl_info *mpi) {
  if (ipm_life_prepare() == IPM_OFF) return NULL;
  const char *abi = libmpi ? abi_of(mpi->dli_fbase) : NULL;
  const ipm_function *wrappers = abi ? load_backend(abi) : NULL;
  if (wrappers) return wrappers;
  ipm_life_disable();
  if (ipm_launched_as_rank_zero())
    ipm_warn("this job runs unprofiled: %s %s", mpi->dli_fname,
             abi ? "has no backend of this build beside libipm.so; `make backend MPICC=/path/to/its/mpicc` builds one"
                 : "is not compatible with MPICH, Open MPI or the standard ABI");
  return NULL;
}

/* Another PMPI tool behind this library keeps its MPI_ names; its PMPI_ calls then come here, once each. */
static bool belongs_to_another_tool(int function) {
  ipm_function next = targets[function][BY_MPI_NAME];
  return next && next != real[function] && file_holding((void *)next) != file_holding((void *)real[function]);
}

static void fill_slots(const ipm_function *wrappers) {
  for (int function = 0; function < IPM_FUNCTION_COUNT; function++) {
    ipm_function wrapper = wrappers && real[function] ? wrappers[function] : NULL;
    if (wrapper && !belongs_to_another_tool(function)) targets[function][BY_MPI_NAME] = wrapper;
    targets[function][BY_PMPI_NAME] = wrapper ? wrapper : real[function];
    /* mpi4py asks this first when it is imported, which may be after MPI has started. So its slot stays empty, and
     * ipm_resolve sees each caller; one that it has seen before takes no lock. */
    if (function == IPM_FUNCTION_MPI_Initialized) continue;
    for (int by = 0; by < NAMES; by++) ipm_slots[function][by] = targets[function][by];
  }
}

static void bind_to_mpi(void) {
  /* Neither has a trampoline. The stand-in MPIs of serial builds have no PMPI_ names. */
  void *landmark = ipm_next_definition("PMPI_Wtime");
  if (!landmark) landmark = ipm_next_definition("MPI_Init");
  Dl_info mpi;
  if (!landmark || !dladdr(landmark, &mpi)) return;
  libmpi = dlopen(mpi.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
  /* All at once, though few will be called: later, dlsym could wait for a thread that waits for this one. */
  for (int function = 0; function < IPM_FUNCTION_COUNT; function++) {
    real[function] = (ipm_function)find_function(name_of(function, BY_PMPI_NAME));
    targets[function][BY_MPI_NAME] = (ipm_function)find_function(name_of(function, BY_MPI_NAME));
  }
  ipm_address_in_libmpi = (uintptr_t)landmark;
  ipm_address_of_next_init = (uintptr_t)real[IPM_FUNCTION_MPI_Init];
  fill_slots(choose_wrappers(&mpi));
  dlerror();
  bound_in = getpid();
  is_bound = true;
}

/* dlsym passes over this library, so whoever finds PMPI_Init with it starts MPI unseen. */
__attribute__((destructor)) static void warn_if_bypassed(void) {
  if (!is_bound || ipm_state() != IPM_READY || ipm_this_rank->ranks || getpid() != bound_in) return;
  int (*ask)(int *) = (int (*)(int *))real[IPM_FUNCTION_MPI_Initialized], has_started = 0;
  if (ask && ask(&has_started) == 0 && has_started && ipm_launched_as_rank_zero())
    ipm_warn(
        "this job ran unprofiled: MPI was started without passing through IPM; if LD_PRELOAD holds another tool, try "
        "the other order");
}

static int answer_no(int *flag) { return *flag = 0; }
static int fail(void) { return 1; }

/* Called by a trampoline whose slot is empty; returns where it should jump. */
ipm_function ipm_resolve(int slot, uintptr_t caller);
ipm_function ipm_resolve(int slot, uintptr_t caller) {
  static pthread_mutex_t binding = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
  IPM_KEEP_ERRNO();
  int function = slot / NAMES, by = slot % NAMES;
  if (!is_bound) {
    pthread_mutex_lock(&binding);
    if (!is_bound) bind_to_mpi();
    pthread_mutex_unlock(&binding);
  }
  ipm_weak_references_clear_for(caller);
  ipm_function target = is_bound ? targets[function][by] : NULL;
  if (!target) target = (ipm_function)ipm_next_definition(name_of(function, by));
  if (target) return target;
  /* Only a weak reference can have led here, in a library that was loaded later. */
  bool is_question = function == IPM_FUNCTION_MPI_Initialized || function == IPM_FUNCTION_MPI_Finalized;
  return is_question ? (ipm_function)answer_no : (ipm_function)fail;
}
