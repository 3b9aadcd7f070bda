// A receive that is too short fails alone, whichever call completes it, with or without statuses.
// unchanged: stdout
// expect: call=MPI_Irecv rank=1 count=42 bytes=336
// expect: call=received rank=1 count=28 bytes=336
// expect: call=traffic rank=0 count=42 bytes=560
#include <mpi.h>
#include <stdio.h>

enum way { WAIT, WAITANY, WAITALL, WAITSOME, TESTANY, TESTALL, TESTSOME, WAYS };

static int complete(enum way way, MPI_Request *requests, MPI_Status *statuses) {
  int index, flag, count, indices[3];
  if (way == WAIT) return MPI_Wait(&requests[1], statuses);
  if (way == WAITANY) return MPI_Waitany(3, requests, &index, statuses);
  if (way == WAITALL) return MPI_Waitall(3, requests, statuses);
  if (way == WAITSOME) return MPI_Waitsome(3, requests, &count, indices, statuses);
  if (way == TESTANY) return MPI_Testany(3, requests, &index, &flag, statuses);
  if (way == TESTALL) return MPI_Testall(3, requests, &flag, statuses);
  return MPI_Testsome(3, requests, &count, indices, statuses);
}

static void receive(enum way way, MPI_Status *statuses) {
  int data[3][4], class;
  MPI_Request requests[3];
  for (int at = 0; at < 3; at++) MPI_Irecv(data[at], at == 1 ? 1 : 4, MPI_INT, 0, at, MPI_COMM_WORLD, &requests[at]);
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Barrier(MPI_COMM_WORLD);
  for (int round = 0; round < 2; round++) {
    MPI_Error_class(complete(way, requests, statuses), &class);
    printf("way %d, statuses %d, round %d: class %d, left", way, statuses != MPI_STATUSES_IGNORE, round, class);
    for (int at = 0; at < 3; at++) printf(" %d", requests[at] != MPI_REQUEST_NULL);
    printf("\n");
  }
  for (int at = 0; at < 3; at++) MPI_Wait(&requests[at], MPI_STATUS_IGNORE);
}

int main(int argc, char **argv) {
  int rank, data[4] = {0};
  MPI_Status statuses[3];
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
  for (int turn = 0; turn < 2 * WAYS; turn++) {
    if (rank == 1) {
      receive(turn / 2, turn % 2 ? statuses : MPI_STATUSES_IGNORE);
      continue;
    }
    MPI_Barrier(MPI_COMM_WORLD);
    for (int at = 0; at < 3; at++) MPI_Ssend(data, at == 0 ? 2 : 4, MPI_INT, 1, at, MPI_COMM_WORLD);
    MPI_Barrier(MPI_COMM_WORLD);
  }
  return MPI_Finalize();
}
