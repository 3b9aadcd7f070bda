// Past each stated limit, totals stay exact and the profile says what was folded.
// ranks: 1
// only: mpich
// expect: call=MPI_Barrier count=4351
// expect: call=MPI_Barrier region=deep count=150
// expect: call=region region=deep count=100 nexits=100
// expect: call=lost what=nesting count=50
// expect: call=lost what=labels count=1
// expect: call=lost what=regions count=205
// expect: call=MPI_Barrier region=ipm_noregion count=205
// expect: call=region count=4097
// expect: call=write count=4200 bytes=12600
// expect: call=file count=4097 writes=4200 bytes_written=12600
// expect: call=file name="(other files)" bytes_written=312
// expect: call=lost what=files count=208
// env: IPM_TABLE_ROWS=65536
#include <fcntl.h>
#include <mpi.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static void visit(const char *label, int depth) {
  MPI_Pcontrol(1, label);
  MPI_Barrier(MPI_COMM_SELF);
  if (depth > 1) visit(label, depth - 1);
  MPI_Pcontrol(-1, label);
}

int main(int argc, char **argv) {
  char name[1000] = "";
  MPI_Init(&argc, &argv);
  visit("deep", 150);
  visit(memset(name, 'x', sizeof name - 1), 1);
  for (int at = 0; at < 4200; at++) {
    snprintf(name, sizeof name, "n%d", at);
    visit(name, 1);
    int fd = open(name, O_WRONLY | O_CREAT, 0600);
    if (write(fd, "abc", 3) != 3) return 1;
    close(fd);
    unlink(name);
  }
  return MPI_Finalize();
}
