/* Jobs that take a few thousand rows and run short of something. */
#include <signal.h>
#include <sys/resource.h>

#include "scenario.h"

enum { SIZES = 6000 };

static void work(void) {
  MPI_Pcontrol(1, "work");
  send_to_self(SIZES);
  MPI_Pcontrol(-1, "work");
  MPI_Barrier(MPI_COMM_WORLD);
}

static void limit(int resource, rlim_t value) { REQUIRE(setrlimit(resource, &(struct rlimit){value, value}) == 0); }

static void plain(void) {
  start_mpi();
  work();
  MPI_Finalize();
}

static void killed(void) {
  start_mpi();
  work();
  raise(SIGKILL);
}

static void small_files(void) {
  start_mpi();
  limit(RLIMIT_FSIZE, 150000);
  work();
  MPI_Finalize();
}

static void no_more_address_space(void) {
  long pages = 0;
  start_mpi();
  send_to_self(SIZES); /* so that MPI has taken all that it needs */
  FILE *usage = fopen("/proc/self/statm", "r");
  REQUIRE(usage && fscanf(usage, "%ld", &pages) == 1);
  limit(RLIMIT_AS, pages * sysconf(_SC_PAGESIZE));
  work();
  MPI_Finalize();
}

static void moves_away(void) {
  start_mpi();
  REQUIRE(chdir("/") == 0);
  work();
  MPI_Finalize();
}

static void loses_its_folders(void) {
  start_mpi();
  MPI_Barrier(MPI_COMM_WORLD);
  REQUIRE(rank != 0 || system("rm -r spool logs") == 0);
  MPI_Barrier(MPI_COMM_WORLD);
  work();
  MPI_Finalize();
}

/* Uses all that the library takes from the heap. */
static void allocates(void) {
  enum { MANY = 1000 };
  static MPI_Request requests[2 * MANY];
  static int numbers[MANY];
  MPI_Comm reversed;
  start_mpi();
  MPI_Comm_split(MPI_COMM_WORLD, 0, -rank, &reversed);
  for (int at = 0; at < MANY; at++) MPI_Irecv(&numbers[at], 1, MPI_INT, MPI_ANY_SOURCE, at, reversed, &requests[at]);
  for (int at = 0; at < MANY; at++) MPI_Isend(&ranks, 1, MPI_INT, rank, at, reversed, &requests[MANY + at]);
  MPI_Waitall(2 * MANY, requests, MPI_STATUSES_IGNORE);
  for (int at = 0; at < MANY; at++) REQUIRE(numbers[at] == ranks);
  MPI_Comm_free(&reversed);
  work();
  MPI_Finalize();
}

int main(int argc, char **argv) {
  SCENARIO(plain);
  SCENARIO(killed);
  SCENARIO(small_files);
  SCENARIO(no_more_address_space);
  SCENARIO(moves_away);
  SCENARIO(loses_its_folders);
  SCENARIO(allocates);
  return 2;
}
