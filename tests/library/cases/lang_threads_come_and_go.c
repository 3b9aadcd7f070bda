// Short-lived threads complete what the main thread posted, and OpenMP's threads share its region.
// flags: -pthread -fopenmp
// env: OMP_WAIT_POLICY=passive
// ranks: 1
// expect: call=MPI_Irecv region=posting peer=0 tid=0 count=300 bytes=1500
// expect: call=MPI_Send,traffic,received peer=0 count=300 bytes=1500
// expect: call=MPI_Wait count=300
// expect: call=MPI_Wait tid=0 count=0
// expect: call=task threads=2..4
// expect: call=MPI_Comm_size path=parallel count=40000
// expect: call=MPI_Comm_size path=parallel tid=0 count=10000
// expect: call=MPI_Comm_rank path=parallel/inner count=4
#include <mpi.h>
#include <pthread.h>

static void *complete(void *request) {
  MPI_Send("12345", 5, MPI_CHAR, 0, 0, MPI_COMM_WORLD);
  MPI_Wait(request, MPI_STATUS_IGNORE);
  return NULL;
}

int main(int argc, char **argv) {
  int provided;
  char in[16];
  MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
  for (int turn = 0; turn < 300; turn++) {
    MPI_Request request;
    pthread_t thread;
    MPI_Pcontrol(1, "posting");
    MPI_Irecv(in, 16, MPI_CHAR, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &request);
    MPI_Pcontrol(-1, "posting");
    pthread_create(&thread, NULL, complete, &request);
    pthread_join(thread, NULL);
  }
  MPI_Pcontrol(1, "parallel");
#pragma omp parallel num_threads(4)
  {
    int answer;
    for (int turn = 0; turn < 10000; turn++) MPI_Comm_size(MPI_COMM_WORLD, &answer);
#pragma omp barrier
    MPI_Pcontrol(1, "inner");
    MPI_Comm_rank(MPI_COMM_WORLD, &answer);
    MPI_Pcontrol(-1, "inner");
  }
  MPI_Pcontrol(-1, "parallel");
  return MPI_Finalize();
}
