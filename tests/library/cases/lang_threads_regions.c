// A worker shares the main thread's region of the same label, though that thread is further in, or not there yet.
// flags: -pthread
// ranks: 1
// expect: call=region region=work count=2
// expect: call=MPI_Comm_size path=work count=1
// expect: call=MPI_Comm_size path=solve/work count=2
// expect: call=MPI_Comm_size path=solve/work/inner count=1
// expect: call=MPI_Comm_size path=solve/task count=1
// expect: call=MPI_Comm_size path=output/task count=2
#include <mpi.h>
#include <pthread.h>

static void *visit(void *label) {
  int size;
  MPI_Pcontrol(1, label);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  MPI_Pcontrol(-1, label);
  return NULL;
}

static void let_worker_visit(char *label) {
  pthread_t worker;
  pthread_create(&worker, NULL, visit, label);
  pthread_join(worker, NULL);
}

int main(int argc, char **argv) {
  int provided;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
  visit("work");
  MPI_Pcontrol(1, "solve");
  let_worker_visit("work");  // The worker is first.
  MPI_Pcontrol(1, "work");
  MPI_Pcontrol(1, "inner");
  let_worker_visit("work");  // The main thread is further in.
  let_worker_visit("inner");
  MPI_Pcontrol(-1, "work");
  let_worker_visit("task");  // A label of its own stays in each phase.
  MPI_Pcontrol(-1, "solve");

  MPI_Pcontrol(1, "output");
  let_worker_visit("task");
  visit("task");
  return MPI_Finalize();
}
