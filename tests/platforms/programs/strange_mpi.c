/* An MPI that IPM has no backend for. Its handles fill 64 bits, so a wrapper built for another MPI would damage them.
 */
#include <stdint.h>

#define PROFILED(name) extern __typeof__(PMPI_##name) MPI_##name __attribute__((weak, alias("PMPI_" #name)))

int PMPI_Init(int *argc, char ***argv) { return !argc || !argv; }
int PMPI_Finalize(void) { return 0; }
double PMPI_Wtime(void) { return 0; }

int PMPI_Comm_size(uint64_t comm, int *size) {
  *size = (int)(comm >> 32);
  return 0;
}

PROFILED(Init);
PROFILED(Finalize);
PROFILED(Wtime);
PROFILED(Comm_size);
