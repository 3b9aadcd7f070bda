// Calls that the program makes from a callback are its own, inside MPI_Comm_free and inside MPI_Finalize.
// stdout: rank 0: sum 3 at free, 2 at finalize.
// stdout: rank 1: sum 3 at free, 2 at finalize.
// expect: call=MPI_Comm_free count=2
// expect: call=MPI_Allreduce count=2 bytes=8
// expect: call=MPI_Bcast peer=1 count=2 bytes=8
#include <mpi.h>
#include <stdio.h>

static int reduce_on_delete(MPI_Comm comm, int key, void *value, void *extra) {
  (void)comm, (void)key, (void)extra;
  return MPI_Allreduce(MPI_IN_PLACE, value, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
}

static int broadcast_on_delete(MPI_Comm comm, int key, void *value, void *extra) {
  (void)comm, (void)key, (void)extra;
  return MPI_Bcast(value, 1, MPI_INT, 1, MPI_COMM_WORLD);
}

static void attach(MPI_Comm comm, MPI_Comm_delete_attr_function *on_delete, int *value) {
  int key;
  MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, on_delete, &key, NULL);
  MPI_Comm_set_attr(comm, key, value);
  MPI_Comm_free_keyval(&key);
}

int main(int argc, char **argv) {
  int rank;
  MPI_Comm library;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  int at_free = rank + 1, at_finalize = rank + 1;
  MPI_Comm_dup(MPI_COMM_WORLD, &library);
  attach(library, reduce_on_delete, &at_free);
  attach(MPI_COMM_SELF, broadcast_on_delete, &at_finalize);
  MPI_Comm_free(&library);
  MPI_Finalize();
  printf("rank %d: sum %d at free, %d at finalize.\n", rank, at_free, at_finalize);
  return 0;
}
