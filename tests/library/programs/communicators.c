/* Uses communicators in the way that its argument names. A call's size tells the test which one it was on. */
#include <mpi.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

static int rank;

static void mark(MPI_Comm comm, int size) {
  char bytes[64] = {0};
  MPI_Allreduce(MPI_IN_PLACE, bytes, size, MPI_BYTE, MPI_BOR, comm);
}

static void calls(void) {
  MPI_Comm model, monitor, unseen;
  MPI_Request requests[2];
  MPI_Message message;
  MPI_Win window;
  static char in[64], out[64];
  int other = 1 - rank;
  MPI_Comm_dup(MPI_COMM_WORLD, &model); /* makes the model */
  if (rank == 0) MPI_Pcontrol(0);
  MPI_Comm_dup(MPI_COMM_WORLD, &monitor);
  if (rank == 1) MPI_Comm_set_name(monitor, "monitor");
  if (rank == 0) MPI_Pcontrol(1);
  MPI_Comm_split(MPI_COMM_WORLD, 0, 0, &unseen);
  mark(monitor, 1);
  MPI_Irecv(in, 2, MPI_BYTE, MPI_ANY_SOURCE, 0, model, &requests[0]);
  MPI_Isend(out, 2, MPI_BYTE, other, 0, model, &requests[1]);
  MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
  MPI_Isend(out, 3, MPI_BYTE, other, 0, monitor, &requests[0]);
  MPI_Mprobe(other, 0, monitor, &message, MPI_STATUS_IGNORE);
  MPI_Mrecv(in, 3, MPI_BYTE, &message, MPI_STATUS_IGNORE);
  MPI_Ibarrier(model, &requests[1]);
  MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
  MPI_Win_create(in, sizeof in, 1, MPI_INFO_NULL, model, &window);
  MPI_Comm_set_name(model, "draft");
  MPI_Comm_set_name(model, "model");
  MPI_Comm_free(&model);
  MPI_Win_fence(0, window);
  MPI_Put(out, 4, MPI_BYTE, other, 0, 4, MPI_BYTE, window);
  MPI_Win_fence(0, window);
  MPI_Win_free(&window);
  if (rank == 1) mark(MPI_COMM_SELF, 5);
}

static void loop(void) {
  for (int turn = 0; turn < 6000; turn++) {
    MPI_Comm child, grandchild;
    char name[32];
    MPI_Comm_dup(MPI_COMM_WORLD, &child);
    MPI_Comm_dup(child, &grandchild);
    snprintf(name, sizeof name, "turn %d", turn);
    MPI_Comm_set_name(grandchild, name);
    mark(child, 1);
    mark(grandchild, 2);
    MPI_Comm_free(&child);
    MPI_Comm_free(&grandchild);
  }
  MPI_Comm later;
  MPI_Comm_dup(MPI_COMM_WORLD, &later);
  MPI_Comm_set_name(later, "later");
  mark(later, 3);
}

/* Rank 0 frees each before it makes the next, so it keeps one record where rank 1 keeps three. */
static void uneven(void) {
  MPI_Comm made[3], apart;
  for (volatile int turn = 0; turn < 3; turn++) {
    MPI_Comm_dup(MPI_COMM_WORLD, &made[turn]);
    mark(made[turn], 1 + turn);
    if (rank == 0) MPI_Comm_free(&made[turn]);
  }
  if (rank == 0)
    MPI_Comm_dup(MPI_COMM_WORLD, &apart);
  else
    MPI_Comm_dup_with_info(MPI_COMM_WORLD, MPI_INFO_NULL, &apart);
  mark(apart, 4);
}

static MPI_Comm parents[2];

static void *make_in_thread(void *parent) {
  int number = (int)((MPI_Comm *)parent - parents);
  MPI_Comm child;
  MPI_Group group;
  MPI_Comm_dup(parents[number], &child);
  mark(child, 1 + number);
  MPI_Comm_group(child, &group);
  MPI_Comm_create_group(MPI_COMM_WORLD, group, number, &child);
  mark(child, 3 + number);
  return NULL;
}

static void threads(void) {
  pthread_t started[2];
  for (int at = 0; at < 2; at++) MPI_Comm_dup(MPI_COMM_WORLD, &parents[at]);
  for (int at = 0; at < 2; at++) pthread_create(&started[at], NULL, make_in_thread, &parents[at ^ rank]);
  for (int at = 0; at < 2; at++) pthread_join(started[at], NULL);
}

static void die(MPI_Comm *comm, int *code, ...) {
  (void)comm, (void)code;
  raise(SIGKILL);
}

/* The rank dies inside a send, by way of its error handler. */
static void killed(void) {
  MPI_Comm doomed;
  MPI_Comm_dup(MPI_COMM_WORLD, &doomed);
  MPI_Comm_set_name(doomed, "doomed");
  mark(doomed, 1);
  MPI_Errhandler handler;
  MPI_Comm_create_errhandler(die, &handler);
  MPI_Comm_set_errhandler(doomed, handler);
  MPI_Send(NULL, -1, MPI_BYTE, 0, 0, doomed);
}

int main(int argc, char **argv) {
  int provided;
  MPI_Init_thread(&argc, &argv, strcmp(argv[1], "threads") ? MPI_THREAD_SINGLE : MPI_THREAD_MULTIPLE, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (!strcmp(argv[1], "calls")) calls();
  if (!strcmp(argv[1], "loop")) loop();
  if (!strcmp(argv[1], "uneven")) uneven();
  if (!strcmp(argv[1], "threads")) threads();
  if (!strcmp(argv[1], "killed")) killed();
  MPI_Finalize();
}
