/* What the interpreter opens with dlopen. Each lane has a copy, so each use loads and unloads it. */
#include <mpi.h>

static int type_size;

__attribute__((constructor)) static void on_load(void) { MPI_Type_size(MPI_INT, &type_size); }

int work(MPI_Comm alone, const char *from, char *to, int size) {
  return type_size + MPI_Sendrecv(from, size, MPI_BYTE, 0, 0, to, size, MPI_BYTE, 0, 0, alone, MPI_STATUS_IGNORE);
}
