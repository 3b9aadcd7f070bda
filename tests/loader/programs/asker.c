/* Prints what the loader answers a library, where that depends on who asks. A library, for host.c; with AS_NEIGHBOUR,
 * one that lies behind it or on its own search path. */
#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>

#ifdef AS_NEIGHBOUR

const char *whose(void) { return "the neighbour's"; }

__attribute__((weak)) int MPI_Barrier(void);
const char *has_barrier(void) { return MPI_Barrier ? "MPI" : "no MPI"; }

#else

int mpi_init; /* a name that Fortran's MPI_Init may have too */

const char *whose(void) { return "its own"; }

static void *show(const char *what, void *result) {
  int error = errno;
  const char *text = dlerror();
  printf("%s: %s, errno %d, %s\n", what, result ? "found" : "missing", error, text ? text : "no error");
  errno = 0;
  return result;
}

static void call(void *scope, const char *name) { puts(((const char *(*)(void))show(name, dlsym(scope, name)))()); }

int scenarios(int argc, char **argv) {
  (void)argc, (void)argv;
  mpi_init = 1;
  errno = 0;
  call(RTLD_NEXT, "whose");
  call(RTLD_DEFAULT, "whose");
  void *library = show("by the run path", dlopen("on_path.so", RTLD_NOW));
  call(library, "has_barrier");
  show("by its origin", dlopen("$ORIGIN/inner/on_path.so", RTLD_NOW | RTLD_DEEPBIND));
  call(show("in a namespace", dlmopen(LM_ID_NEWLM, "on_path.so", RTLD_NOW)), "whose");
  show("no such file", dlopen("absent.so", RTLD_NOW));
  show("no such function", dlsym(library, "MPI_Barrier"));
  show("nor anywhere", dlsym(RTLD_DEFAULT, "MPI_Get_version"));
  printf("%p %p\n", dlsym(RTLD_DEFAULT, "MPI_Init"), dlsym(RTLD_DEFAULT, "mpi_init_"));
  return dlerror() == NULL;
}

#endif
