/* Prints the release of the C library that it runs on, and whether a probe finds a function of glibc 2.27. */
#include <dlfcn.h>
#include <gnu/libc-version.h>
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  printf("%s %s\n", gnu_get_libc_version(), dlsym(RTLD_DEFAULT, "copy_file_range") ? "found" : "absent");
  return MPI_Finalize();
}
