/* Takes the steps that its arguments name. It reaches MPI through the loader alone, whether or not it is linked to it.
 */
#include <dlfcn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void *library, *scope;
static int flags = RTLD_NOW;
static const char *prefix = "MPI_";

static void *find(const char *name) {
  char full_name[64];
  snprintf(full_name, sizeof full_name, "%s%s", prefix, name);
  return dlsym(scope, full_name);
}

/* All are looked up before the first is called. */
static void meet(bool is_whole_job) {
  int (*start)(void *, void *) = find("Init"), (*end)(void) = find("Finalize"), (*barrier)(void *) = find("Barrier");
  void *world = dlsym(scope, "ompi_mpi_comm_world");
  if (is_whole_job) start(NULL, NULL);
  for (int turn = 0; turn < 5; turn++) barrier(world ? world : (void *)0x44000000);
  if (is_whole_job) end();
}

static void choose(const char *step) {
  if (strcmp(step, "lazy") == 0) flags = RTLD_LAZY | (flags & ~RTLD_NOW);
  if (strcmp(step, "global") == 0) flags |= RTLD_GLOBAL;
  if (strcmp(step, "deep") == 0) flags |= RTLD_DEEPBIND;
  if (strcmp(step, "plain") == 0) flags = RTLD_NOW;
  if (strcmp(step, "handle") == 0) scope = library;
  if (strcmp(step, "next") == 0) scope = RTLD_NEXT;
  if (strcmp(step, "program") == 0) scope = dlopen(NULL, RTLD_NOW);
  if (strcmp(step, "pmpi") == 0) prefix = "PMPI_";
  if (strcmp(step, "mpi") == 0) prefix = "MPI_";
}

static void take(const char *step) {
  choose(step);
  if (strstr(step, ".so")) library = step[0] == '+' ? dlmopen(LM_ID_NEWLM, step + 1, flags) : dlopen(step, flags);
  if (strstr(step, ".so") && !library) abort();
  if (strcmp(step, "close") == 0) dlclose(library);
  if (strcmp(step, "version") == 0) ((int (*)(int *, int *))find("Get_version"))(&(int){0}, &(int){0});
  if (strcmp(step, "init") == 0) ((int (*)(void *, void *))find("Init"))(NULL, NULL);
  if (strcmp(step, "finalize") == 0) ((int (*)(void))find("Finalize"))();
  if (strcmp(step, "session") == 0) ((int (*)(void))find("Session_init"))();
  if (strcmp(step, "meet") == 0 || strcmp(step, "job") == 0) meet(step[0] == 'j');
  if (strcmp(step, "work") == 0) ((int (*)(void))dlsym(library, "work"))();
}

int main(int argc, char **argv) {
  for (int at = 1; at < argc; at++) take(argv[at]);
  return puts("done") < 0;
}
