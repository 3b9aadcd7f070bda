/* Loads and unloads each library that is named, that many times, in two threads that take every other one. */
#include <dlfcn.h>
#include <pthread.h>

#include "../../robustness/programs/scenario.h"

static int word_count;
static char **words;

static void *churn(void *first) {
  for (long turns = strtol(words[1], NULL, 10); turns; turns--)
    for (int at = *(int *)first; at < word_count; at += 2) {
      void *library = dlopen(words[at], RTLD_NOW);
      REQUIRE(library && dlclose(library) == 0);
    }
  return NULL;
}

int main(int argc, char **argv) {
  pthread_t thread;
  word_count = argc;
  words = argv;
  start_mpi();
  REQUIRE(pthread_create(&thread, NULL, churn, &(int){2}) == 0);
  churn(&(int){3});
  pthread_join(thread, NULL);
  return MPI_Finalize();
}
