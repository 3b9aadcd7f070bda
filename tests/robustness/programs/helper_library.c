/* A library of the program's. It does I/O before IPM's constructors have run, and after its destructors. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

void write_from_library(int fd) {
  if (write(fd, "y", 1) != 1) abort();
}

__attribute__((constructor, destructor)) static void note_passing(void) {
  FILE *file = fopen("passings.txt", "a");
  if (!file || fprintf(file, "%s\n", "passed") < 0 || fclose(file) != 0) abort();
}
