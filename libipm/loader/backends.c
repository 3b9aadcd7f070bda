#include "loader/backends.h"

#include <dirent.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

#include "backend_stamp.h"
#include "loader/next.h"
#include "loader/own_folder.h"
#include "loader/redirect.h"
#include "loader/symbols.h"

static void *function_in(void *libmpi, const char *name) { return ipm_without_redirection(ipm_dlsym(libmpi, name)); }

/* In glibc, a handle is the file's entry. */
static bool is_in_libmpi(void *libmpi, const void *address) { return ipm_link_holding(address) == libmpi; }

/* Newer releases of MPICH and Open MPI have MPI_Abi_get_version in all of their libraries. */
const char *ipm_abi_of(void *libmpi, void **marker) {
  if (is_in_libmpi(libmpi, *marker = ipm_dlsym(libmpi, "MPIR_Dup_fn"))) return "mpich";
  if (is_in_libmpi(libmpi, *marker = ipm_dlsym(libmpi, "ompi_mpi_comm_world"))) return "openmpi";
  int (*ask)(int *, int *) = (int (*)(int *, int *))function_in(libmpi, "MPI_Abi_get_version"), major = 0, minor;
  if (!is_in_libmpi(libmpi, (void *)ask)) return NULL;
  /* Open MPI 6 keeps its objects in libopen_mpi, beneath both libmpi and libmpi_abi. The former answers -1. */
  return *marker && ask(&major, &minor) == 0 && major < 0 ? "openmpi" : "abi";
}

static IPM_THREAD_LOCAL void *libmpi_being_served;

/* The program may hold the live copy of one of libmpi's objects, so the global scope comes first. */
static void *find_object(const char *name) {
  void *object = ipm_dlsym(RTLD_DEFAULT, name);
  return object ? object : ipm_dlsym(libmpi_being_served, name);
}

static const ipm_function *start_backend(const char *folder, const char *name, const ipm_function *real) {
  char path[PATH_MAX + NAME_MAX + 1];
  snprintf(path, sizeof path, "%s/%s", folder, name);
  void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
  const struct ipm_backend *backend = library ? ipm_dlsym(library, IPM_BACKEND_SYMBOL) : NULL;
  return backend && strcmp(backend->stamp, IPM_BACKEND_STAMP) == 0 ? backend->start(real, find_object) : NULL;
}

/* A vendor names itself in the first line. Later ones list compilers and paths. */
static bool is_of_vendor(void *libmpi, const char *vendor) {
  enum { LONGEST_VERSION = 16 << 10 };
  int (*ask)(char *, int *) = (int (*)(char *, int *))function_in(libmpi, "PMPI_Get_library_version"), length;
  char *version = calloc(LONGEST_VERSION, 1);
  bool is_named = false;
  if (version && ask && ask(version, &length) == 0) {
    version[strcspn(version, "\n")] = '\0';
    is_named = strcasestr(version, vendor);
  }
  free(version);
  return is_named;
}

enum fit { OWN_VENDOR, NO_VENDOR, OTHER_VENDOR, OTHER_ABI };

/* A name is libipm-ABI-VERSION.so or libipm-ABI-VENDOR-VERSION.so, since vendors count their versions themselves. */
static enum fit fit_of(const char *name, void *libmpi, const char *abi) {
  char its_abi[16], vendor[16];
  int fields = sscanf(name, "libipm-%15[^-]-%15[a-z]", its_abi, vendor);
  if (fields < 1 || strcmp(its_abi, abi) != 0) return OTHER_ABI;
  if (fields == 1) return NO_VENDOR;
  return is_of_vendor(libmpi, vendor) ? OWN_VENDOR : OTHER_VENDOR;
}

static int is_backend(const struct dirent *entry) { return strncmp(entry->d_name, "libipm-", strlen("libipm-")) == 0; }

/* A backend serves every release of its ABI. Of those that fit alike, the one from the newest mpi.h knows most calls.
 */
const ipm_function *ipm_backend_load(void *libmpi, const char *abi, const ipm_function *real) {
  char folder[PATH_MAX];
  struct dirent **entries;
  int count = ipm_own_folder(folder) ? scandir(folder, &entries, is_backend, versionsort) : -1;
  if (count < 0) return NULL;
  const ipm_function *wrappers = NULL;
  libmpi_being_served = libmpi;
  for (enum fit fit = OWN_VENDOR; fit < OTHER_ABI; fit++)
    for (int at = count - 1; at >= 0 && !wrappers; at--)
      if (fit_of(entries[at]->d_name, libmpi, abi) == fit) wrappers = start_backend(folder, entries[at]->d_name, real);
  while (count) free(entries[--count]);
  free(entries);
  return wrappers;
}
