/* Asks for MPI where there is none, and goes by dlerror, as POSIX advises. */
#include <dlfcn.h>
#include <stdio.h>

int main(void) {
  void *found = dlsym(RTLD_DEFAULT, "MPI_Init");
  return printf("%s, %s\n", found ? "found" : "absent", dlerror() ? "an error" : "no error") < 0;
}
