/* Stands between IPM and MPI, and fails the second receive that has room for a chunk of XML. */
#include <dlfcn.h>
#include <mpi.h>

int PMPI_Irecv(void *buffer, int count, MPI_Datatype type, int source, int tag, MPI_Comm comm, MPI_Request *request) {
  static int chunks;
  if (count == 65536 && ++chunks == 2) return MPI_ERR_OTHER;
  return ((__typeof__(PMPI_Irecv) *)dlsym(RTLD_NEXT, "PMPI_Irecv"))(buffer, count, type, source, tag, comm, request);
}
