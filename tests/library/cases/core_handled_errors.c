// A failed call runs the program's error handler once, leaves its outputs alone, and has no bytes. That holds on
// MPICH 5 too, which returns success from it.
// ranks: 1
// unchanged: stdout
// expect: call=MPI_Send count=3 bytes=0
// expect: call=MPI_Irecv,MPI_Recv,MPI_Allreduce,MPI_Comm_dup count=1 bytes=0
// expect: call=MPI_Sendrecv,traffic count=1 bytes=8
#include <mpi.h>
#include <stdio.h>

static int handled;

static void count_error(MPI_Comm *comm, int *error, ...) {
  int size;
  (void)error;
  MPI_Comm_size(*comm, &size);
  handled += size;
}

static void show(const char *call, int error) {
  int class;
  MPI_Error_class(error, &class);
  printf("%s: class %d, handled %d\n", call, class, handled);
}

#define SHOW(call) show(#call, call)

int main(int argc, char **argv) {
  int out[2] = {0}, in[2], flag = 7;
  MPI_Errhandler handler;
  MPI_Init(&argc, &argv);
  MPI_Comm_create_errhandler(count_error, &handler);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler);
  MPI_Comm_set_errhandler(MPI_COMM_SELF, handler);
  SHOW(MPI_Send(out, 1, MPI_INT, 0, 0, MPI_COMM_NULL));
  SHOW(MPI_Send(out, 1, MPI_DATATYPE_NULL, 0, 0, MPI_COMM_WORLD));
  SHOW(MPI_Send(out, 1, MPI_INT, 9, 0, MPI_COMM_WORLD));
  SHOW(MPI_Irecv(in, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, NULL));
  SHOW(MPI_Recv(in, -1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE));
  SHOW(MPI_Allreduce(out, in, 2, MPI_INT, MPI_OP_NULL, MPI_COMM_WORLD));
  SHOW(MPI_Comm_dup(MPI_COMM_WORLD, NULL));
  SHOW(MPI_Test(NULL, &flag, MPI_STATUS_IGNORE));
  SHOW(MPI_Iprobe(9, 0, MPI_COMM_WORLD, &flag, MPI_STATUS_IGNORE));
  SHOW(MPI_Sendrecv(out, 2, MPI_INT, 0, 0, in, 2, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE));
  printf("flag %d\n", flag);
  return MPI_Finalize();
}
