// A call that may complete few of many requests looks them up afterwards. Each receive still has its true size.
// stdout: sums 5050 5050 5050 5050 5050.
// expect: call=MPI_Irecv rank=1 region=waitany peer=0 count=100 bytes=20200
// expect: call=MPI_Irecv rank=1 region=testany peer=0 count=100 bytes=20200
// expect: call=MPI_Irecv rank=1 region=waitsome peer=0 count=100 bytes=20200
// expect: call=MPI_Irecv rank=1 region=testsome peer=0 count=100 bytes=20200
// expect: call=MPI_Irecv rank=1 region=testall peer=0 count=100 bytes=20200
// expect: call=MPI_Waitany rank=1 count=100
#include <mpi.h>
#include <stdio.h>

enum { WAITANY, TESTANY, WAITSOME, TESTSOME, TESTALL, WAYS, EACH = 100 };

static MPI_Status *volatile ignore = MPI_STATUSES_IGNORE;

static int complete_some(int way, MPI_Request *requests) {
  int done = 1, index, indices[EACH];
  if (way == WAITANY) MPI_Waitany(EACH, requests, &index, MPI_STATUS_IGNORE);
  if (way == TESTANY) MPI_Testany(EACH, requests, &index, &done, MPI_STATUS_IGNORE);
  if (way == WAITSOME) MPI_Waitsome(EACH, requests, &done, indices, ignore);
  if (way == TESTSOME) MPI_Testsome(EACH, requests, &done, indices, ignore);
  if (way == TESTALL) MPI_Testall(EACH, requests, &done, ignore);
  return way == TESTALL ? done * EACH : done;
}

static int receive_all(int way) {
  static const char *labels[WAYS] = {"waitany", "testany", "waitsome", "testsome", "testall"};
  static int data[EACH][EACH];
  MPI_Request requests[EACH];
  MPI_Pcontrol(1, labels[way]);
  for (int i = 0; i < EACH; i++) MPI_Irecv(data[i], EACH, MPI_INT, MPI_ANY_SOURCE, i, MPI_COMM_WORLD, &requests[i]);
  MPI_Pcontrol(-1, labels[way]);
  MPI_Barrier(MPI_COMM_WORLD);
  for (int left = EACH; left > 0;) left -= complete_some(way, requests);
  int sum = 0;
  for (int i = 0; i < EACH; i++) sum += data[i][0];
  return sum;
}

static void send_all(void) {
  MPI_Barrier(MPI_COMM_WORLD);
  for (int i = 0; i < EACH; i++) {
    int tag = i * 37 % EACH, data[EACH] = {tag + 1};
    MPI_Send(data, tag + 1, MPI_INT, 1, tag, MPI_COMM_WORLD);
  }
}

int main(int argc, char **argv) {
  int rank, sums[WAYS];
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (int way = 0; way < WAYS; way++) {
    if (rank == 0) send_all();
    if (rank == 1) sums[way] = receive_all(way);
  }
  if (rank == 1) printf("sums %d %d %d %d %d.\n", sums[0], sums[1], sums[2], sums[3], sums[4]);
  return MPI_Finalize();
}
