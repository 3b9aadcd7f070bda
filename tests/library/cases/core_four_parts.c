// Each part is made to last, and must agree within 5% with the program's own timers, however busy the machine.
// stdout: region=io_s
#include <fcntl.h>
#include <mpi.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

enum { NAP_US = 100000 };
static const double ROUNDING_S = 1e-5, OUTSIDE_CALLS_S = 0.005;
static int rank;

static void calc_s(void) { usleep(NAP_US); }
static void lbst_s(void) { MPI_Barrier(MPI_COMM_WORLD); }
static void mpi_s(void) { MPI_Allreduce(MPI_IN_PLACE, &(int){0}, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD); }

static void io_s(void) {
  static char block[8 << 20];
  int fd = open("data", O_WRONLY | O_CREAT, 0600);
  for (double start = MPI_Wtime(); MPI_Wtime() - start < NAP_US / 1e6;)
    if (pwrite(fd, block, sizeof block, 0) < 0) break;
  close(fd);
}

static double cpu_seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/* The region lasts no less than the step, and no longer than the step with both MPI_Pcontrol calls. The rank may lose
 * its CPU just outside a call, so calls are only sure to last as long as the CPU time that they took. */
static void measure(const char *part, void (*step)(void), int other_takes_part) {
  if (rank == 1) {
    if (other_takes_part) usleep(2 * NAP_US), step();
    return;
  }
  double before = MPI_Wtime();
  MPI_Pcontrol(1, part);
  double start = MPI_Wtime(), cpu_start = cpu_seconds();
  step();
  double cpu_s = cpu_seconds() - cpu_start, end = MPI_Wtime();
  MPI_Pcontrol(-1, part);
  double least = 0.95 * (end - start), most = 1.05 * (MPI_Wtime() - before) + ROUNDING_S;
  double least_of_part = step == calc_s ? least : 0.95 * cpu_s - OUTSIDE_CALLS_S;
  printf("expect: call=region rank=0 region=%s %s=%f..%f wtime=%f..%f\n", part, part, least_of_part, most,
         least - ROUNDING_S, most);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  measure("lbst_s", lbst_s, 1);
  measure("mpi_s", mpi_s, 1);
  measure("calc_s", calc_s, 0);
  measure("io_s", io_s, 0);
  return MPI_Finalize();
}
