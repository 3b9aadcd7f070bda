/* Asks by weak references which MPI functions exist, as portable libraries do. With an argument it then loads that
 * copy of itself, which asks again. */
#include <dlfcn.h>
#include <stdio.h>

__attribute__((weak)) int MPI_Initialized(int *flag), MPI_Barrier(void), MPI_Isendrecv(void);

void probe(void);
void probe(void) {
  int is_initialised = 0;
  if (MPI_Initialized) MPI_Initialized(&is_initialised);
  printf("initialised %d", is_initialised);

  int (*volatile barrier)(void) = MPI_Barrier, (*volatile isendrecv)(void) = MPI_Isendrecv;
  printf(", Barrier %d, Isendrecv %d\n", barrier != NULL, isendrecv != NULL);
}

int main(int count, char **words) {
  probe();
  for (int at = 1; at < count; at++) {
    void *library = dlopen(words[at], RTLD_NOW);
    if (!library) return 1;
    ((void (*)(void))dlsym(library, "probe"))();
  }
}
