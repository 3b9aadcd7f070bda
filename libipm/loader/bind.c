#include "loader/bind.h"

#include <dlfcn.h>

#include "base/memory.h"
#include "loader/backends.h"
#include "loader/next.h"
#include "loader/redirect.h"
#include "loader/symbols.h"
#include "loader/unprofiled.h"

IPM_THREAD_LOCAL uintptr_t ipm_last_pmpi_caller;

static const struct ipm_binding *_Atomic bound;

const struct ipm_binding *ipm_binding(void) { return bound; }

static ipm_function find_function(void *libmpi, int name) {
  void *function = ipm_dlsym(RTLD_NEXT, ipm_name_text(name));
  if (!function) function = ipm_dlsym(libmpi, ipm_name_text(name));
  return ipm_is_trampoline((uintptr_t)function) ? NULL : (ipm_function)ipm_without_redirection(function);
}

static struct ipm_file file_of(const struct link_map *link) {
  struct ipm_file file = link ? ipm_pinned_file(link) : (struct ipm_file){0};
  return link && ipm_file_read_headers(&file) ? file : (struct ipm_file){.entry = file.entry};
}

static void fill(struct ipm_binding *binding, void *libmpi) {
  void *marker;
  binding->libmpi = libmpi;
  /* All at once, though few will be called: later, dlsym could wait for a thread that waits for this one. */
  for (int function = 0; function < IPM_FUNCTION_COUNT; function++) {
    ipm_function next = binding->by_mpi_name[function] = find_function(libmpi, ipm_mpi_name(function));
    ipm_function real = binding->real[function] = find_function(libmpi, ipm_profiling_name(function));
    binding->has_tool[function] = next && next != real && ipm_link_holding(next) != ipm_link_holding(real);
  }
  binding->is_initialized = (int (*)(int *))ipm_without_redirection(ipm_dlsym(libmpi, "PMPI_Initialized"));
  binding->abi = ipm_abi_of(libmpi, &marker);
  binding->files[0] = file_of(libmpi);
  binding->files[1] = file_of(binding->abi ? ipm_link_holding(marker) : NULL);
  if (binding->abi && !ipm_is_turned_off()) binding->wrappers = ipm_backend_load(libmpi, binding->abi, binding->real);
}

/* Threads that come at once each do the work, and the first to finish wins. A lock around it could be inherited by a
 * forked child, or waited for by a thread that holds the loader's. */
static const struct ipm_binding *bind_to(const void *landmark) {
  static struct ipm_binding first; /* so that a rank that is short of memory can run */
  static atomic_flag is_taken = ATOMIC_FLAG_INIT;
  void *libmpi = ipm_open_file_holding(landmark);
  if (!libmpi) return bound;
  struct ipm_binding *binding = atomic_flag_test_and_set(&is_taken) ? ipm_pages(sizeof *binding) : &first;
  if (!binding) return bound;
  fill(binding, libmpi);
  dlerror();
  atomic_compare_exchange_strong(&bound, &(const struct ipm_binding *){NULL}, binding);
  return bound;
}

/* MPI lies ahead of this library if the program was linked in the wrong order. */
static void *global_landmark(void) {
  void *landmark = ipm_dlsym(RTLD_NEXT, IPM_LANDMARK);
  return landmark ? landmark : ipm_dlsym(RTLD_DEFAULT, IPM_LANDMARK);
}

static void *landmark_near(uintptr_t address) {
  void *library = ipm_open_file_holding((void *)address);
  if (!library) return NULL;
  void *landmark = ipm_dlsym(library, IPM_LANDMARK);
  dlclose(library);
  return landmark;
}

const struct ipm_binding *ipm_bind(uintptr_t near) {
  if (bound) return bound;
  /* The stand-in MPIs of serial builds have no PMPI_ names. */
  void *any = ipm_any_definition(IPM_LANDMARK);
  if (!any)
    return ipm_any_definition("MPI_Init") ? bind_to(ipm_without_redirection(ipm_next_definition("MPI_Init"))) : NULL;
  void *landmark = global_landmark();
  if (!landmark) landmark = landmark_near(near);
  return bind_to(landmark ? landmark : any);
}

/* The program may yet change its mind about IPM_DISABLE, so then the first call decides. */
__attribute__((constructor)) static void bind_at_start(void) {
  IPM_KEEP_ERRNO();
  void *landmark = bound ? NULL : global_landmark();
  if (landmark && !ipm_is_turned_off()) bind_to(landmark);
}
