/* Leaves something in every kind of record, and dies between two calls, or goes on polling. */
#include <ipm.h>
#include <signal.h>
#include <sys/resource.h>
#include <time.h>

#include "scenario.h"

static void work(void) {
  start_mpi();
  close(create("first"));
  for (int step = 0; step < 3; step++) {
    ipm_region_begin("step");
    send_to_self(40);
    ipm_add_flops(1000);
    REQUIRE(write(create("data"), "text", 4) == 4);
    MPI_Barrier(MPI_COMM_WORLD);
    ipm_region_end("step");
  }
}

static void finishes(void) {
  work();
  MPI_Finalize();
}

static void dies(void) {
  work();
  for (clock_t end = clock() + CLOCKS_PER_SEC / 20; clock() < end;) continue;
  raise(SIGKILL);
}

/* Its spool cannot grow, and fills up with records of several cells. */
static void outgrows(void) {
  char label[16];
  start_mpi();
  REQUIRE(setrlimit(RLIMIT_FSIZE, &(struct rlimit){1 << 16, 1 << 16}) == 0);
  send_to_self(10);
  for (int at = 0; at < 1000; at++) {
    snprintf(label, sizeof label, "%d", at);
    ipm_region_begin(label);
    ipm_region_end(label);
  }
  raise(SIGKILL);
}

static void polls(void) {
  work();
  for (int found, polls = 0; access("stop", F_OK) != 0; polls++) {
    for (int at = 0; at < 1000; at++) MPI_Iprobe(0, 0, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE);
    if (polls == 100) close(create("polling"));
  }
  MPI_Finalize();
}

int main(int argc, char **argv) {
  SCENARIO(finishes);
  SCENARIO(dies);
  SCENARIO(outgrows);
  SCENARIO(polls);
  return 2;
}
