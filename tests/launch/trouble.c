/* Two ranks meet in three barriers, say so by creating ready.RANK, and then get into the trouble that argv[1] names. */
#include <mpi.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

static int rank, number;
static const char *trouble;

static int is(const char *name) { return strcmp(trouble, name) == 0; }

static void receive(int source) {
  MPI_Recv(&number, 1, MPI_INT, source, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE); /* RECEIVE */
}

static void say_ready(void) {
  FILE *file = fopen(rank ? "ready.1" : "ready.0", "w");
  if (!file) abort();
  fclose(file);
}

static void hang(int other) {
  MPI_Request request;
  if (is("ssend_cycle")) MPI_Ssend(&number, 1, MPI_INT, other, 0, MPI_COMM_WORLD);
  if (is("recv_cycle")) receive(other);
  if (is("wait_cycle")) {
    MPI_Irecv(&number, 1, MPI_INT, other, 0, MPI_COMM_WORLD, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
  }
  if (rank == 1 && is("recv_in_barrier")) receive(0);
  if (rank == 1 && is("sleeper")) pause(); /* SLEEP */
  if (rank == 0 && is("early_finalize")) MPI_Barrier(MPI_COMM_WORLD);
}

static void die(void) {
  while (access("ready.0", F_OK) != 0) usleep(1000);
  if (is("abort")) MPI_Abort(MPI_COMM_WORLD, 5);
  if (is("segfault")) raise(SIGSEGV);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY); /* for a host with Yama */
  trouble = argc > 1 ? argv[1] : "none";
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (int i = 0; i < 3; i++) MPI_Barrier(MPI_COMM_WORLD);
  say_ready();
  hang(1 - rank); /* HANG */
  if (rank == 1) die();
  if (!is("early_finalize")) MPI_Barrier(MPI_COMM_WORLD); /* MEET */
  MPI_Finalize();
  return is("status") ? 9 : 0;
}
