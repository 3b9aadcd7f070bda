/* A program for strange_mpi.c. */
#include <stdint.h>
#include <stdio.h>

int MPI_Init(int *argc, char ***argv);
int MPI_Comm_size(uint64_t comm, int *size);
int MPI_Finalize(void);

int main(int argc, char **argv) {
  int size = 0;
  if (MPI_Init(&argc, &argv) || MPI_Comm_size(UINT64_C(42) << 32, &size)) return 1;
  printf("size %d\n", size);
  return MPI_Finalize();
}
