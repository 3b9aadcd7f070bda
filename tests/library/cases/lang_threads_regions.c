// The tree of regions is the same wherever the main thread happens to be when a worker enters one.
// flags: -pthread
// ranks: 1
// expect: call=region region=work count=1
// expect: call=MPI_Comm_size path=solve/work count=2
// expect: call=MPI_Comm_size path=solve/work/inner count=1
// expect: call=region region=next count=1
// expect: call=MPI_Comm_size path=solve/next count=2
// expect: call=region region=log count=1
// expect: call=MPI_Comm_size path=log count=2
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
  MPI_Pcontrol(1, "solve");
  MPI_Pcontrol(1, "work");
  MPI_Pcontrol(1, "inner");
  let_worker_visit("work");  // The main thread is further in.
  let_worker_visit("inner");
  let_worker_visit("next");  // The worker is ahead of it.
  let_worker_visit("log");
  MPI_Pcontrol(-1, "work");
  visit("next");
  let_worker_visit("work");  // The worker is behind it.
  MPI_Pcontrol(-1, "solve");

  MPI_Pcontrol(1, "output");
  let_worker_visit("log");  // The main thread never enters this one.
  let_worker_visit("task");
  visit("task");
  MPI_Pcontrol(-1, "output");
  MPI_Pcontrol(1, "solve");
  let_worker_visit("task");
  return MPI_Finalize();
}
