// MPI_Initialized answers while another thread holds the loader's lock.
// flags: -pthread -D_GNU_SOURCE=
// ranks: 1
// stdout: answered under the lock
// expect: call=MPI_Initialized count=100
#include <link.h>
#include <mpi.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <time.h>

static sem_t is_locked, has_answered;

static int hold_lock(struct dl_phdr_info *file, size_t size, void *data) {
  (void)file, (void)size, (void)data;
  sem_post(&is_locked);
  if (sem_timedwait(&has_answered, &(struct timespec){time(NULL) + 60, 0}) == 0) puts("answered under the lock");
  return 1;
}

static void *iterate(void *unused) {
  dl_iterate_phdr(hold_lock, NULL);
  return unused;
}

int main(int argc, char **argv) {
  pthread_t holder;
  int flag;
  MPI_Init(&argc, &argv);
  sem_init(&is_locked, 0, 0);
  sem_init(&has_answered, 0, 0);
  pthread_create(&holder, NULL, iterate, NULL);
  sem_wait(&is_locked);
  for (int call = 0; call < 100; call++) MPI_Initialized(&flag);
  sem_post(&has_answered);
  pthread_join(holder, NULL);
  return MPI_Finalize();
}
