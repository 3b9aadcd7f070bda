/* A plug-in that is never asked for a symbol, and tests weak references as it is loaded and unloaded. As AS_OPENER, a
 * library whose constructor opens that plug-in, before IPM's own has run. */
#include <dlfcn.h>
#include <stdio.h>

#ifdef AS_OPENER
__attribute__((constructor)) static void open_early(void) { dlopen("./weak_user.so", RTLD_NOW); }
#else
__attribute__((weak)) int MPI_Barrier(void), MPI_Session_init(void), PMPI_Session_init(void);

static void tell(const char *when) {
  printf("%s: %d %d %d\n", when, MPI_Barrier != NULL, MPI_Session_init != NULL, PMPI_Session_init != NULL);
}

__attribute__((constructor)) static void at_load(void) { tell("at load"); }
__attribute__((destructor)) static void at_exit(void) { tell("at exit"); }
#endif
