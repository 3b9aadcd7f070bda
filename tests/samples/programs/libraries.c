/* Known CPU times in the C library and in an OpenMP loop. */
#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <string.h>

#include "burn.h"

static char from[1 << 20], to[1 << 20];
static volatile size_t bytes = sizeof to;
static volatile double value = 1e22;

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  FOR_SECONDS("memory", 0.2) {
    for (int turn = 0; turn < 1000; turn++) memcpy(to, from, bytes); /* at: memory */
  }
  FOR_SECONDS("formatting", 0.2) {
    for (int turn = 0; turn < 50000; turn++) snprintf(to, bytes, "%.300f", value); /* at: formatting */
  }
  FOR_SECONDS("math", 0.2) {
    for (int turn = 0; turn < 500000; turn++) from[0] = (char)sin(value); /* at: math */
  }
#pragma omp parallel num_threads(2)
  BURN("program", 0.1); /* at: program */
  MPI_Finalize();
  return to[1] == 1;
}
