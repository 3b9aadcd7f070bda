// On one rank a callback on MPI_COMM_SELF fails, after which Open MPI calls no more of them. The job still ends.
// only: openmpi
// stdout: ended well

// expect: call=MPI_Barrier count=2
// expect: call=MPI_Comm_size count=2
#include <mpi.h>
#include <stdio.h>

static int tidy_up(MPI_Comm comm, int key, void *fails, void *extra) {
  int size;
  (void)key, (void)extra;
  MPI_Comm_size(comm, &size);
  return *(int *)fails ? MPI_ERR_OTHER : MPI_SUCCESS;
}

int main(int argc, char **argv) {
  int rank, key;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
  MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, tidy_up, &key, NULL);
  int fails = rank == 1 || argc > 1;
  MPI_Comm_set_attr(MPI_COMM_SELF, key, &fails);
  MPI_Comm_free_keyval(&key);
  MPI_Barrier(MPI_COMM_WORLD);
  int error = MPI_Finalize();
  if (rank == 0) puts(error ? "ended with an error" : "ended well");
  return 0;
}
