/* Calls a function that Open MPI 4's mpi.h lacks. Built with AS_LIBRARY, it supplies that function. */
#include <mpi.h>
#include <stdio.h>

int MPI_Parrived(MPI_Request request, int partition, int *flag);

#ifdef AS_LIBRARY
int MPI_Parrived(MPI_Request request, int partition, int *flag) {
  *flag = 2 * partition;
  return request != MPI_REQUEST_NULL;
}
#else
int main(int count, char **words) {
  MPI_Init(&count, &words);
  for (int partition = 1, flag; partition <= 3; partition++)
    if (MPI_Parrived(MPI_REQUEST_NULL, partition, &flag) == MPI_SUCCESS) printf("%d ", flag);
  return MPI_Finalize();
}
#endif
