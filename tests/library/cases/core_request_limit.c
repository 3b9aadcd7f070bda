// Past the limit on outstanding requests, counts and bytes stay exact, and calls do not each take the lock.
// ranks: 1
// flags: -rdynamic -ldl
// stdout: the lock was taken seldom
// expect: call=MPI_Irecv count=100000 bytes=297000
// expect: call=received count=99000 bytes=297000
// expect: call=MPI_Barrier count=1000
// expect: call=lost what=requests count=34464
// expect: call=lost count=34464
#define _GNU_SOURCE
#include <dlfcn.h>
#include <mpi.h>
#include <signal.h>
#include <stdio.h>

enum { POSTED = 100000, SENT = 99000 };
static _Atomic int masks_set;

int pthread_sigmask(int how, const sigset_t *mask, sigset_t *old) {
  masks_set++;
  return ((__typeof__(pthread_sigmask) *)dlsym(RTLD_NEXT, "pthread_sigmask"))(how, mask, old);
}

int main(int argc, char **argv) {
  static MPI_Request requests[POSTED];
  static char in[POSTED][4], out[3];
  MPI_Init(&argc, &argv);
  masks_set = 0;
  for (int at = 0; at < POSTED; at++) MPI_Irecv(in[at], 4, MPI_CHAR, 0, 0, MPI_COMM_SELF, &requests[at]);
  for (int at = 0; at < 1000; at++) MPI_Barrier(MPI_COMM_WORLD);
  for (int at = 0; at < SENT; at++) MPI_Send(out, 3, MPI_CHAR, 0, 0, MPI_COMM_SELF);
  MPI_Waitall(SENT, requests, MPI_STATUSES_IGNORE);
  printf("the lock was taken %s\n", masks_set > 0 && masks_set < POSTED / 50 ? "seldom" : "often, or never");
  return MPI_Finalize();
}
