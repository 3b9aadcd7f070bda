// Totals stay exact past the limit on files, and for the highest descriptors. No write costs another system call.
// ranks: 1
// flags: -rdynamic
// stdout: 0 more calls
// expect: call=write count=6200 bytes=10200
// expect: call=file name=high bytes_written=3000
// expect: call=file name="(other files)" bytes_written=3105
// expect: call=lost what=files count=106
#define _GNU_SOURCE
#include <fcntl.h>
#include <mpi.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { HIGH = 19000 };
static __thread int pids_asked;

/* The library asks this whenever it looks at a descriptor. */
pid_t getpid(void) {
  pids_asked++;
  return (pid_t)syscall(SYS_getpid);
}

static int calls_in_many_writes(int fd) {
  if (write(fd, "abc", 3) != 3) return -1;
  pids_asked = 0;
  for (int at = 1; at < 1000; at++)
    if (write(fd, "abc", 3) != 3) return -1;
  return pids_asked;
}

int main(int argc, char **argv) {
  struct rlimit limit;
  MPI_Init(&argc, &argv);
  getrlimit(RLIMIT_NOFILE, &limit);
  setrlimit(RLIMIT_NOFILE, &(struct rlimit){limit.rlim_max, limit.rlim_max});
  int high = dup2(creat("high", 0600), limit.rlim_max > HIGH ? HIGH : (int)limit.rlim_max - 1);
  int calls = calls_in_many_writes(high);
  for (int at = 0; at < 4200; at++) {
    char name[16];
    snprintf(name, sizeof name, "file%d", at);
    int fd = creat(name, 0600);
    if (write(fd, "a", 1) != 1 || close(fd) != 0) return 1;
  }
  int last = creat("last", 0600);
  if (pids_asked == 0) return 1;
  calls += calls_in_many_writes(last);
  printf("%d more calls\n", calls);
  return MPI_Finalize();
}
