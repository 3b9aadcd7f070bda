// Receives keep their size and source however long, and in whatever company, their requests live.
// expect: call=MPI_Irecv region=peeked peer=1 rank=0 count=2 bytes=24
// expect: call=MPI_Irecv region=many peer=1 rank=0 count=5000 bytes=7500
// expect: call=MPI_Irecv region=many peer=0 rank=1 count=5000 bytes=7500
// expect: call=MPI_Irecv region=orphan peer=1 rank=0 count=1 bytes=5
// expect: call=MPI_Irecv region=orphan peer=0 rank=1 count=1 bytes=5
// expect: call=MPI_Sendrecv,traffic,received region=idup peer=1 rank=0 count=1 bytes=7
// expect: call=traffic,received region=persistent peer=1 rank=0 count=2 bytes=18
#include <mpi.h>

enum { MANY = 5000 };
static char out[16], in[MANY][16];
static int rank, other;

static void peek_then(int (*end)(MPI_Request *)) {
  MPI_Request request;
  MPI_Irecv(in, 16, MPI_CHAR, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &request);
  MPI_Send(out, 12, MPI_CHAR, other, 0, MPI_COMM_WORLD);
  for (int done = 0; !done;) MPI_Request_get_status(request, &done, MPI_STATUS_IGNORE);
  end(&request);
}

static int wait_for(MPI_Request *request) { return MPI_Wait(request, MPI_STATUS_IGNORE); }

static void peeked(void) {
  peek_then(MPI_Request_free);
  peek_then(wait_for);
}

static void many(void) {
  static MPI_Request requests[MANY];
  static int indices[MANY];
  int count;
  for (int at = 0; at < MANY; at++)
    MPI_Irecv(in[at], 16, MPI_CHAR, at % 3 ? other : MPI_ANY_SOURCE, 1, MPI_COMM_WORLD, &requests[at]);
  for (int at = 0; at < MANY; at++) MPI_Send(out, at % 4, MPI_CHAR, other, 1, MPI_COMM_WORLD);
  MPI_Testsome(MANY / 2, requests, &count, indices, MPI_STATUSES_IGNORE);
  MPI_Waitall(MANY, requests, MPI_STATUSES_IGNORE);
}

static void orphan(void) {
  MPI_Comm reversed, plain;
  MPI_Request request;
  MPI_Comm_split(MPI_COMM_WORLD, 0, -rank, &reversed);
  MPI_Irecv(in, 16, MPI_CHAR, MPI_ANY_SOURCE, 2, reversed, &request);
  MPI_Ssend(out, 5, MPI_CHAR, rank, 2, reversed);
  MPI_Comm_free(&reversed);
  MPI_Comm_dup(MPI_COMM_WORLD, &plain);
  wait_for(&request);
  MPI_Comm_free(&plain);
}

static void idup(void) {
  MPI_Comm reversed, copy;
  MPI_Request request;
  MPI_Comm_split(MPI_COMM_WORLD, 0, -rank, &reversed);
  MPI_Comm_dup(MPI_COMM_WORLD, &copy);
  MPI_Comm_free(&copy);
  MPI_Comm_idup(reversed, &copy, &request);
  wait_for(&request);
  MPI_Sendrecv(out, 7, MPI_CHAR, rank, 3, in, 16, MPI_CHAR, MPI_ANY_SOURCE, 3, copy, MPI_STATUS_IGNORE);
}

static void persistent(void) {
  MPI_Request request;
  MPI_Recv_init(in, 16, MPI_CHAR, MPI_ANY_SOURCE, 4, MPI_COMM_WORLD, &request);
  for (int round = 0; round < 2; round++) {
    MPI_Start(&request);
    MPI_Send(out, 9, MPI_CHAR, other, 4, MPI_COMM_WORLD);
    for (int done = 0; !done;) MPI_Request_get_status(request, &done, MPI_STATUS_IGNORE);
    for (int again = 0; round == 0 && again < 2; again++) wait_for(&request);
  }
  MPI_Request_free(&request);
}

#define IN_REGION(step) (MPI_Pcontrol(1, #step), step(), MPI_Pcontrol(-1, #step))

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  other = 1 - rank;
  IN_REGION(peeked);
  IN_REGION(many);
  IN_REGION(orphan);
  IN_REGION(idup);
  IN_REGION(persistent);
  return MPI_Finalize();
}
