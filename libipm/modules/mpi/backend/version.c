#include "modules/mpi/backend/version.h"

#include <pthread.h>
#include <stdio.h>

#include "modules/mpi/backend/abi.h"

static pthread_once_t once = PTHREAD_ONCE_INIT;
static char library[MPI_MAX_LIBRARY_VERSION_STRING + 8192];

static void ask_mpi(void) {
  int length;
  REAL(MPI_Get_library_version)(library, &length);
}

static bool is_at_least(const char *name, int major, int minor, int patch) {
  IPM_KEEP_ERRNO();
  pthread_once(&once, ask_mpi);
  if (strncmp(library, name, strlen(name)) != 0) return false;
  int found[3] = {0};
  sscanf(library + strlen(name), "%d.%d.%d", &found[0], &found[1], &found[2]);
  if (found[0] != major) return found[0] > major;
  return found[1] != minor ? found[1] > minor : found[2] >= patch;
}

bool is_newer_mpich(void) {
  return is_at_least("MPICH Version:", 4, 2, 0) || is_at_least("Intel(R) MPI Library", 2021, 0, 0);
}

bool is_newer_open_mpi(void) { return is_at_least("Open MPI v", 5, 0, 10); }
