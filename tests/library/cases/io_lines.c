// fgets moves a line with a null byte, the two parts of a long one, a last one with both a null byte and no
// newline, and then nothing.
// ranks: 1
// expect: call=fgets count=5 bytes=18
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv) {
  static const char text[] = "a\0b\n0123456789\nx\0y";
  char line[8];
  MPI_Init(&argc, &argv);
  FILE *file = fopen("text", "w+");
  fwrite(text, 1, sizeof text - 1, file);
  rewind(file);
  while (fgets(line, sizeof line, file)) continue;
  fclose(file);
  return MPI_Finalize();
}
