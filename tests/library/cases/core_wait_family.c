// A nonblocking receive is recorded in the region that posted it, whichever call completes it.
// stdout: sums 6 12 18 24.
// expect: call=MPI_Irecv rank=1 region=for_waitany peer=0 count=3 bytes=240
// expect: call=MPI_Irecv rank=1 region=for_waitsome peer=0 count=3 bytes=480
// expect: call=MPI_Irecv rank=1 region=for_testall peer=0 count=3 bytes=720
// expect: call=MPI_Irecv rank=1 region=for_waitall peer=0 count=3 bytes=960
// expect: call=MPI_Irecv rank=1 count=12 bytes=2400
// expect: call=MPI_Waitany rank=1 region=finish count=3
// expect: call=MPI_Waitsome rank=1 region=finish count=1..3
// expect: call=MPI_Waitall rank=1 region=finish count=1
#include <mpi.h>
#include <stdio.h>

enum { GROUPS = 4, EACH = 3, ROOM = 500 };

static void send_all(void) {
  for (int group = 0; group < GROUPS; group++)
    for (int i = EACH - 1; i >= 0; i--) {
      int data[ROOM] = {(group + 1) * (i + 1)};
      MPI_Send(data, 10 * data[0], MPI_INT, 1, group * EACH + i, MPI_COMM_WORLD);
    }
}

static void receive_all(void) {
  static const char *labels[GROUPS] = {"for_waitany", "for_waitsome", "for_testall", "for_waitall"};
  static int data[GROUPS][EACH][ROOM];
  MPI_Request requests[GROUPS][EACH];
  for (int group = 0; group < GROUPS; group++) {
    MPI_Pcontrol(1, labels[group]);
    for (int i = 0; i < EACH; i++)
      MPI_Irecv(data[group][i], ROOM, MPI_INT, MPI_ANY_SOURCE, group * EACH + i, MPI_COMM_WORLD, &requests[group][i]);
    MPI_Pcontrol(-1, labels[group]);
  }

  int index, done, indices[EACH], sums[GROUPS] = {0};
  MPI_Status statuses[EACH];
  MPI_Pcontrol(1, "finish");
  for (int i = 0; i < EACH; i++) MPI_Waitany(EACH, requests[0], &index, MPI_STATUS_IGNORE);
  for (int left = EACH; left > 0; left -= done) MPI_Waitsome(EACH, requests[1], &done, indices, statuses);
  for (done = 0; !done;) MPI_Testall(EACH, requests[2], &done, MPI_STATUSES_IGNORE);
  MPI_Waitall(EACH, requests[3], MPI_STATUSES_IGNORE);
  MPI_Pcontrol(-1, "finish");

  for (int group = 0; group < GROUPS; group++)
    for (int i = 0; i < EACH; i++) sums[group] += data[group][i][0];
  printf("sums %d %d %d %d.\n", sums[0], sums[1], sums[2], sums[3]);
}

int main(int argc, char **argv) {
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank == 0) send_all();
  if (rank == 1) receive_all();
  return MPI_Finalize();
}
