/* killed STEPS STEP MICROSECONDS VICTIMS: the ranks in the bit set VICTIMS get SIGKILL that long after that step
 * begins; step STEPS is MPI_Finalize. Each rank counts the calls that have returned in the mapped file truth.RANK. */
#include <signal.h>
#include <stdint.h>
#include <sys/mman.h>
#include <time.h>

#include "scenario.h"

enum { IRECV, SEND, WAIT, ALLREDUCE, PWRITE, FINALIZE, CALLS };

static volatile uint64_t *open_truth(void) {
  int fd = create("truth");
  REQUIRE(ftruncate(fd, CALLS * sizeof(uint64_t)) == 0);
  void *truth = mmap(NULL, CALLS * sizeof(uint64_t), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
  REQUIRE(truth != MAP_FAILED);
  return truth;
}

static void die_in(long microseconds) {
  timer_t timer;
  struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGKILL};
  struct itimerspec when = {.it_value = {microseconds / 1000000, microseconds % 1000000 * 1000 + 1}};
  REQUIRE(timer_create(CLOCK_MONOTONIC, &event, &timer) == 0 && timer_settime(timer, 0, &when, NULL) == 0);
}

/* Sizes never repeat, so the table and the spool grow all along. Only the rare reductions make a rank wait. */
static void take_step(int step, int fd, volatile uint64_t *truth) {
  static char out[1 << 14], in[1 << 14];
  const char *region = step % 3 ? "often" : "seldom";
  MPI_Request request;
  MPI_Pcontrol(1, region);
  MPI_Irecv(in, sizeof in, MPI_BYTE, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &request), truth[IRECV]++;
  MPI_Send(out, step, MPI_BYTE, rank, 0, MPI_COMM_WORLD), truth[SEND]++;
  MPI_Wait(&request, MPI_STATUS_IGNORE), truth[WAIT]++;
  if (step % 500 == 0) MPI_Allreduce(out, in, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD), truth[ALLREDUCE]++;
  if (step % 5 == 0) REQUIRE(pwrite(fd, out, 8, 0) == 8), truth[PWRITE]++;
  MPI_Pcontrol(-1, region);
}

int main(int argc, char **argv) {
  REQUIRE(argc == 5);
  int steps = atoi(argv[1]);
  start_mpi();
  int fatal_step = atoi(argv[4]) >> rank & 1 ? atoi(argv[2]) : -1, fd = create("data");
  volatile uint64_t *truth = open_truth();
  MPI_Barrier(MPI_COMM_WORLD);
  for (int step = 0; step <= steps; step++) {
    if (step == fatal_step) die_in(atol(argv[3]));
    if (step < steps) take_step(step, fd, truth);
  }
  MPI_Finalize(), truth[FINALIZE]++;
  if (fatal_step >= 0) pause();
}
