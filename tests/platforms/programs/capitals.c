/* Calls as a Fortran compiler does that spells names in capitals. No label has an end mark. */
#include <mpi.h>
#include <stddef.h>

void MPI_INIT(int *error);
void MPI_BARRIER(const MPI_Fint *comm, int *error);
void MPI_FINALIZE(int *error);
void MPI_PCONTROL(const int *level, const char *label, size_t length);
void IPM_FORTRAN_REGION_BEGIN(const char *name, size_t length);
void IPM_REGION_END(const char *name, size_t length);
void IPM_ADD_FLOPS(const double *flops);

int main(void) {
  int error;
  MPI_INIT(&error);
  MPI_PCONTROL(&(int){1}, "outermost", 5);
  IPM_FORTRAN_REGION_BEGIN("innermost", 5);
  MPI_BARRIER(&(MPI_Fint){MPI_Comm_c2f(MPI_COMM_WORLD)}, &error);
  IPM_ADD_FLOPS(&(double){5});
  IPM_REGION_END("inner   ", 8);
  MPI_FINALIZE(&error);
  return error;
}
