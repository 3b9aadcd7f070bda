/* Calls a function that Open MPI 4's mpi.h lacks. With AS_LIBRARY it supplies that function. With AS_PLUG_IN it makes
 * the calls on a thread that its constructor waits for, so the loader's lock is taken meanwhile. */
#include <dlfcn.h>
#include <mpi.h>
#include <pthread.h>
#include <stdio.h>

#if MPI_VERSION < 4
int MPI_Parrived(MPI_Request request, int partition, int *flag);
#endif

#if defined(AS_LIBRARY)
int MPI_Parrived(MPI_Request request, int partition, int *flag) {
  *flag = 2 * partition;
  return request != MPI_REQUEST_NULL;
}
#elif defined(AS_PLUG_IN)
static void *ask(void *nothing) {
  for (int partition = 1, flag; partition <= 3; partition++)
    if (MPI_Parrived(MPI_REQUEST_NULL, partition, &flag) == MPI_SUCCESS) printf("%d ", flag);
  return nothing;
}

__attribute__((constructor)) static void wait_for_answers(void) {
  pthread_t thread;
  if (pthread_create(&thread, NULL, ask, NULL) == 0) pthread_join(thread, NULL);
}
#else
int main(int count, char **words) {
  MPI_Init(&count, &words);
  return !dlopen(words[1], RTLD_NOW) || MPI_Finalize();
}
#endif
