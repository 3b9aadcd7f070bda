/* A test program is a list of scenarios, of which argv[1] names one. */
#pragma once

#include <errno.h>
#include <fcntl.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define REQUIRE(condition) ((condition) ? (void)0 : fail(#condition, __LINE__))
#define SCENARIO(name) \
  if (argc > 1 && strcmp(argv[1], #name) == 0) return name(), 0

static int rank, ranks;

static inline void fail(const char *condition, int line) {
  printf("line %d: not so: %s (errno %d)\n", line, condition, errno);
  fflush(stdout);
  _exit(1);
}

static inline void start_mpi(void) {
  int level;
  REQUIRE(MPI_Init_thread(NULL, NULL, MPI_THREAD_MULTIPLE, &level) == MPI_SUCCESS);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
}

/* Opens NAME.RANK, empty. */
static inline int create(const char *name) {
  char path[64];
  snprintf(path, sizeof path, "%s.%d", name, rank);
  int fd = open(path, O_RDWR | O_CREAT | O_TRUNC | O_APPEND, 0666);
  REQUIRE(fd >= 0);
  return fd;
}

/* Takes a row for each size from 1 to `sizes`. */
static inline void send_to_self(int sizes) {
  static char out[1 << 14], in[1 << 14];
  for (int size = 1; size <= sizes; size++)
    MPI_Sendrecv(out, size, MPI_BYTE, 0, 0, in, size, MPI_BYTE, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE);
}

/* Tells the test how often the program made a call. */
static inline void tell(const char *call, long count) {
  printf("made %d %s %ld\n", rank, call, count);
  fflush(stdout);
}
