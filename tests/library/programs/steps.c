/* Does what its arguments say, in order. */
#include <dlfcn.h>
#include <mpi.h>
#include <stdlib.h>
#include <string.h>

static void touch_pages(void) {
  enum { PAGE = 4096, PAGES = 200 };
  volatile char *memory = malloc(PAGES * PAGE);
  for (int page = 0; page < PAGES; page++) memory[page * PAGE] = 1;
  free((void *)memory);
}

static void visit_library(const char *path) {
  void *library = dlopen(path, RTLD_NOW);
  ((void (*)(void))dlsym(library, "synchronise"))();
  dlclose(library);
}

#if MPI_VERSION >= 4
static MPI_Session sessions[4];
static int open_sessions;

static void meet_in(const char *set) {
  MPI_Group group;
  MPI_Comm comm;
  MPI_Group_from_session_pset(sessions[open_sessions - 1], set, &group);
  MPI_Comm_create_from_group(group, "steps", MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &comm);
  MPI_Bcast(&(int){0}, 1, MPI_INT, 0, comm);
  MPI_Comm_free(&comm);
  MPI_Group_free(&group);
}

static void session_step(const char *step) {
  if (strcmp(step, "open") == 0) MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &sessions[open_sessions++]);
  if (strcmp(step, "close") == 0) MPI_Session_finalize(&sessions[--open_sessions]);
  if (strncmp(step, "mpi://", 6) == 0) meet_in(step);
}
#else
static void session_step(const char *step) { (void)step; }
#endif

static void take(const char *step) {
  if (strcmp(step, "init") == 0) MPI_Init(NULL, NULL);
  if (strcmp(step, "finalize") == 0) MPI_Finalize();
  if (strcmp(step, "bcast") == 0) MPI_Bcast(&(int){0}, 1, MPI_INT, 0, MPI_COMM_WORLD);
  if (strcmp(step, "touch") == 0) touch_pages();
  if (step[0] == '+' || step[0] == '-') MPI_Pcontrol(step[0] == '+' ? 1 : -1, step + 1);
  if (step[0] == '.') visit_library(step);
  session_step(step);
}

int main(int argc, char **argv) {
  for (int at = 1; at < argc; at++) take(argv[at]);
  return 0;
}
