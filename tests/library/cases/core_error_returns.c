// A failed call returns its own error, and counts with 0 bytes.
// stdout: bad rank 1, null type 1, negative count 1, bad root 1.
// stdout: truncated 1, then 5.
// expect: call=MPI_Send rank=0 region=failing count=3 bytes=0
// expect: call=MPI_Bcast rank=0 region=failing count=1 bytes=0
// expect: call=MPI_Send rank=0 count=5 bytes=96
// expect: call=MPI_Recv rank=1 count=2 bytes=32
// expect: call=traffic count=2 bytes=96
#include <mpi.h>
#include <stdio.h>

static int has_class(int code, int wanted) {
  int found;
  MPI_Error_class(code, &found);
  return found == wanted;
}

int main(int argc, char **argv) {
  int rank, data[16] = {0};
  MPI_Comm forgiving;  // errors on MPI_COMM_WORLD stay fatal
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_dup(MPI_COMM_WORLD, &forgiving);
  MPI_Comm_set_errhandler(forgiving, MPI_ERRORS_RETURN);
  if (rank == 0) {
    MPI_Pcontrol(1, "failing");
    int bad_rank = has_class(MPI_Send(data, 4, MPI_INT, 99, 0, forgiving), MPI_ERR_RANK);
    int null_type = has_class(MPI_Send(data, 4, MPI_DATATYPE_NULL, 1, 0, forgiving), MPI_ERR_TYPE);
    int negative = has_class(MPI_Send(data, -4, MPI_INT, 1, 0, forgiving), MPI_ERR_COUNT);
    int bad_root = has_class(MPI_Bcast(data, 4, MPI_INT, 99, forgiving), MPI_ERR_ROOT);
    MPI_Pcontrol(-1, "failing");
    printf("bad rank %d, null type %d, negative count %d, bad root %d.\n", bad_rank, null_type, negative, bad_root);
    data[7] = 5;
    MPI_Send(data, 16, MPI_INT, 1, 0, forgiving);
    MPI_Send(data, 8, MPI_INT, 1, 0, forgiving);
  } else {
    int truncated = has_class(MPI_Recv(data, 2, MPI_INT, 0, 0, forgiving, MPI_STATUS_IGNORE), MPI_ERR_TRUNCATE);
    MPI_Recv(data, 16, MPI_INT, 0, 0, forgiving, MPI_STATUS_IGNORE);
    printf("truncated %d, then %d.\n", truncated, data[7]);
  }
  MPI_Comm_free(&forgiving);
  return MPI_Finalize();
}
