// I/O in a callback is the program's, and its time is taken out of the MPI call around it.
// ranks: 1
// expect: call=open,close count=2
// expect: call=write count=2 bytes=10
// expect: call=region region=freeing io_s=0.000000001..
// expect: call=file name=log bytes_written=10
#include <fcntl.h>
#include <mpi.h>
#include <unistd.h>

static int on_delete(MPI_Comm comm, int key, void *value, void *extra) {
  (void)comm, (void)key, (void)value, (void)extra;
  int fd = open("log", O_WRONLY | O_CREAT | O_APPEND, 0600);
  return write(fd, "gone\n", 5) == 5 && close(fd) == 0 ? MPI_SUCCESS : MPI_ERR_OTHER;
}

int main(int argc, char **argv) {
  int key;
  MPI_Comm copy;
  MPI_Init(&argc, &argv);
  MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, on_delete, &key, NULL);
  MPI_Comm_dup(MPI_COMM_WORLD, &copy);
  MPI_Comm_set_attr(copy, key, NULL);
  MPI_Comm_set_attr(MPI_COMM_SELF, key, NULL);
  MPI_Pcontrol(1, "freeing");
  MPI_Comm_free(&copy);
  MPI_Pcontrol(-1, "freeing");
  return MPI_Finalize();
}
