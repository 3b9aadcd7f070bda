// Under MPI_THREAD_MULTIPLE no count is lost, though threads share rows and end before MPI does.
// flags: -pthread
// stdout: rank 0: 2000 received.
// stdout: rank 1: 2000 received.
// expect: call=MPI_Comm_size rank=0 count=800000
// expect: call=MPI_Isend rank=0 peer=1 count=2000 bytes=20000
// expect: call=MPI_Irecv rank=1 peer=0 count=2000 bytes=20000
// expect: call=MPI_Waitall count=8
// expect: call=traffic rank=1 peer=0 count=2000 bytes=20000
#include <mpi.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>

enum { THREADS = 4, MESSAGES = 500, QUERIES = 200000 };

static int rank;
static atomic_int received;

static void *work(void *number) {
  int tag = *(int *)number, size, out[THREADS] = {1}, in[MESSAGES][THREADS];
  MPI_Request requests[2 * MESSAGES];
  for (int i = 0; i < QUERIES; i++) MPI_Comm_size(MPI_COMM_WORLD, &size);
  for (int i = 0; i < MESSAGES; i++) {
    MPI_Irecv(in[i], THREADS, MPI_INT, 1 - rank, tag, MPI_COMM_WORLD, &requests[2 * i]);
    MPI_Isend(out, tag + 1, MPI_INT, 1 - rank, tag, MPI_COMM_WORLD, &requests[2 * i + 1]);
  }
  MPI_Waitall(2 * MESSAGES, requests, MPI_STATUSES_IGNORE);
  for (int i = 0; i < MESSAGES; i++) received += in[i][0];
  return NULL;
}

int main(int argc, char **argv) {
  int provided, numbers[THREADS] = {0, 1, 2, 3};
  pthread_t threads[THREADS];
  MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
  if (provided != MPI_THREAD_MULTIPLE) MPI_Abort(MPI_COMM_WORLD, 1);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (int i = 0; i < THREADS; i++) pthread_create(&threads[i], NULL, work, &numbers[i]);
  for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
  printf("rank %d: %d received.\n", rank, received);
  return MPI_Finalize();
}
