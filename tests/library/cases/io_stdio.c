// Stdio calls count once, in bytes rather than items; the program's printing to its stdout does not count.
// stdout: rank 1: line step 1234, 75 items.
// expect: call=fopen rank=0 count=2 bytes=0
// expect: call=fwrite rank=0 count=3 bytes=600
// expect: call=fgets rank=0 count=1 bytes=10
// expect: call=fread rank=0 count=2 bytes=600
// expect: call=fclose rank=0 count=2 bytes=0
// expect: call=fprintf rank=0 count=1 bytes=10
// expect: rank=0 region=save bytes=610
// expect: rank=0 region=load bytes=610
// expect: rank=0 region=report bytes=0
#include <mpi.h>
#include <stdio.h>
#include <string.h>

int main(int argc, char **argv) {
  int rank;
  char path[32], line[80];
  double values[50] = {0};
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  snprintf(path, sizeof path, "data.%d", rank);

  MPI_Pcontrol(1, "save");
  FILE *file = fopen(path, "w");
  fprintf(file, "step %d\n", 1234);
  for (int i = 0; i < 3; i++) fwrite(values, sizeof(double), 25, file);
  fclose(file);
  MPI_Pcontrol(-1, "save");

  MPI_Pcontrol(1, "load");
  file = fopen(path, "r");
  if (!fgets(line, sizeof line, file)) return 1;
  size_t items = fread(values, sizeof(double), 50, file);
  items += fread(values, sizeof(double), 50, file);  // only 25 are left
  fclose(file);
  MPI_Pcontrol(-1, "load");

  MPI_Pcontrol(1, "report");
  line[strcspn(line, "\n")] = '\0';
  fprintf(stdout, "rank %d: line %s, %zu items.\n", rank, line, items);
  fflush(stdout);
  MPI_Pcontrol(-1, "report");
  return MPI_Finalize();
}
