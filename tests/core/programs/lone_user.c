/* Twelve arguments, a variadic call and I/O, through the trampolines and wrappers. */
#include <mpi.h>

#include "check.h"

int main(int argc, char **argv) {
  double out[3] = {1, 2, 3}, in[3] = {0};
  MPI_Status status;
  CHECK(MPI_Init(&argc, &argv) == MPI_SUCCESS);
  MPI_Pcontrol(1, "exchange");
  for (int tag = 0; tag < 5; tag++) {
    MPI_Sendrecv(out, 3, MPI_DOUBLE, 0, tag, in, 3, MPI_DOUBLE, 0, tag, MPI_COMM_WORLD, &status);
    CHECK(in[2] == 3 && status.MPI_TAG == tag);
  }
  FILE *file = fopen("data", "w");
  CHECK(file && fprintf(file, "%.2f %d", in[1], 42) == 7 && fclose(file) == 0);
  MPI_Pcontrol(-1, "exchange");
  return MPI_Finalize();
}
