/* A library that calls MPI. With WHOLE_JOB it also starts and ends MPI, and with AT_LOAD it works as it is loaded. */
#include <mpi.h>
#include <stddef.h>

int work(void) {
#ifdef WHOLE_JOB
  MPI_Init(NULL, NULL);
#endif
  for (int turn = 0; turn < 5; turn++) MPI_Barrier(MPI_COMM_WORLD);
#ifdef WHOLE_JOB
  MPI_Finalize();
#endif
  return 0;
}

int call_back(int (*function)(void)) { return function() + 1; }

#ifdef AT_LOAD
__attribute__((constructor)) static void work_at_load(void) { work(); }
#endif

#ifdef AT_BOTH_ENDS
__attribute__((constructor, destructor)) static void ask(void) {
  int answer;
  AT_BOTH_ENDS(MPI_COMM_WORLD, &answer);
}
#endif
