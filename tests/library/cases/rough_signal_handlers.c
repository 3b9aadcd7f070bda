// The program keeps its own signal handlers and its alarm, and a SIGTERM that it survives does not end the profile.
// stdout: rank 0: 1 SIGTERM, 1 SIGALRM, alarm kept 1.
// stdout: rank 1: 1 SIGTERM, 1 SIGALRM, alarm kept 1.
// expect: call=MPI_Barrier rank=0 count=3
// expect: call=MPI_Barrier rank=1 count=3
#include <mpi.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

static volatile sig_atomic_t terms, alarms;

static void note(int number) {
  if (number == SIGTERM) terms++;
  if (number == SIGALRM) alarms++;
}

int main(int argc, char **argv) {
  int rank;
  struct sigaction action = {.sa_handler = note};
  sigaction(SIGTERM, &action, NULL);
  sigaction(SIGALRM, &action, NULL);
  alarm(1000);
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Barrier(MPI_COMM_WORLD);
  raise(SIGTERM);
  MPI_Barrier(MPI_COMM_WORLD);
  int alarm_kept = alarm(0) > 900;
  ualarm(10 * 1000, 0);
  while (!alarms) usleep(1000);
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Finalize();
  printf("rank %d: %d SIGTERM, %d SIGALRM, alarm kept %d.\n", rank, terms, alarms, alarm_kept);
  return 0;
}
