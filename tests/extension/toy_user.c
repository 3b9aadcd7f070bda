/* As a library, the made-up device; as a program, its user, which kills itself if it is given an argument. */
#include <mpi.h>
#include <signal.h>
#include <unistd.h>

void toy_launch(int blocks);

#ifdef AS_LIBRARY
void toy_launch(int blocks) { usleep(1000 * blocks); }
#else
int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Pcontrol(1, "kernel");
  for (int launch = 0; launch < 3; launch++) toy_launch(4);
  MPI_Pcontrol(0, NULL);
  toy_launch(1);
  MPI_Pcontrol(1, NULL);
  MPI_Pcontrol(-1, "kernel");
  if (argc > 1) raise(SIGKILL);
  return MPI_Finalize();
}
#endif
