// With its statuses ignored, each Wait and Test returns the same code, frees the same requests and calls the error
// handler as often as without the profiler. The receives that succeed keep their sizes.
// unchanged: stdout
// expect: call=MPI_Irecv rank=0 count=680 bytes=9856
// expect: call=received rank=0 region=ipm_noregion count=486 bytes=7776
// In these two calls, the newer MPICHs report a persistent receive that was cut short as a success.
// expect: call=received rank=0 region=some count=162..168 bytes=2592..2616
#include <mpi.h>
#include <stdio.h>
#include <string.h>

enum way { WAIT, TEST, WAITANY, TESTANY, WAITALL, TESTALL, WAITSOME, TESTSOME, WAYS };
enum { MOST = 70 };

/* A letter for each request: plain (o), persistent (p) or null (n). A capital's buffer is too short. */
static const char *const patterns[] = {
    "O",    "P",    "oOo",
    "oOoO", "oOon", "pPp",
    "oPoO", "pOp",  "oOoooooooooooooooooooooooooooooooooooooooooooooooooooooooooooooooooooo"};
static int handled;

static void count_error(MPI_Comm *comm, int *error, ...) {
  (void)comm, (void)error;
  handled++;
}

static int complete(enum way way, int count, MPI_Request *requests) {
  int index, flag, done, indices[MOST];
  if (way == WAIT) return MPI_Wait(&requests[count > 1], MPI_STATUS_IGNORE);
  if (way == TEST) return MPI_Test(&requests[count > 1], &flag, MPI_STATUS_IGNORE);
  if (way == WAITANY) return MPI_Waitany(count, requests, &index, MPI_STATUS_IGNORE);
  if (way == TESTANY) return MPI_Testany(count, requests, &index, &flag, MPI_STATUS_IGNORE);
  if (way == WAITALL) return MPI_Waitall(count, requests, MPI_STATUSES_IGNORE);
  if (way == TESTALL) return MPI_Testall(count, requests, &flag, MPI_STATUSES_IGNORE);
  if (way == WAITSOME) return MPI_Waitsome(count, requests, &done, indices, MPI_STATUSES_IGNORE);
  return MPI_Testsome(count, requests, &done, indices, MPI_STATUSES_IGNORE);
}

static void post(char letter, int tag, MPI_Request *request) {
  static int data[MOST][4];
  int room = strchr("OP", letter) ? 1 : 4;
  *request = MPI_REQUEST_NULL;
  if (strchr("oO", letter)) MPI_Irecv(data[tag], room, MPI_INT, 1, tag, MPI_COMM_WORLD, request);
  if (!strchr("pP", letter)) return;
  MPI_Recv_init(data[tag], room, MPI_INT, 1, tag, MPI_COMM_WORLD, request);
  MPI_Start(request);
}

static void receive(enum way way, const char *pattern) {
  int count = (int)strlen(pattern), class;
  MPI_Request requests[MOST];
  for (int at = 0; at < count; at++) post(pattern[at], at, &requests[at]);
  MPI_Barrier(MPI_COMM_WORLD); /* all has arrived */
  for (int round = 0; round < 2; round++) {
    handled = 0;
    MPI_Error_class(complete(way, count, requests), &class);
    printf("way %d, %s, round %d: class %d, handled %d, left ", way, pattern, round, class, handled);
    for (int at = 0; at < count; at++) printf("%d", requests[at] != MPI_REQUEST_NULL);
    printf("\n");
  }
  for (int at = 0; at < count; at++) {
    MPI_Wait(&requests[at], MPI_STATUS_IGNORE);
    if (requests[at] != MPI_REQUEST_NULL) MPI_Request_free(&requests[at]);
  }
}

static void send(const char *pattern) {
  static const int data[4];
  MPI_Request requests[MOST];
  int count = 0;
  for (int at = 0; pattern[at]; at++)
    if (pattern[at] != 'n') MPI_Issend(data, 4, MPI_INT, 0, at, MPI_COMM_WORLD, &requests[count++]);
  MPI_Waitall(count, requests, MPI_STATUSES_IGNORE);
  MPI_Barrier(MPI_COMM_WORLD);
}

int main(int argc, char **argv) {
  int rank;
  MPI_Errhandler handler;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_create_errhandler(count_error, &handler);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler);
  MPI_Comm_set_errhandler(MPI_COMM_SELF, handler);
  for (enum way way = 0; way < WAYS; way++) {
    if (way == WAITSOME) MPI_Pcontrol(1, "some");
    for (size_t at = 0; at < sizeof patterns / sizeof *patterns; at++)
      rank == 0 ? receive(way, patterns[at]) : send(patterns[at]);
  }
  return MPI_Finalize();
}
