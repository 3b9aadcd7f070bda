#include "modules/mpi/backend/tree.h"

#include <sched.h>

#include "base/clock.h"

struct tree tree;

void tree_find_place(int rank, int ranks) {
  tree.parent = -1;
  tree.child_count = 0;
  for (int first = 0, end = ranks;;) {
    int span = (end - first - 1 + FAN_OUT - 1) / FAN_OUT;
    if (first == rank) {
      for (int child = first + 1; child < end; child += span) tree.children[tree.child_count++] = child;
      return;
    }
    tree.parent = first;
    first += 1 + (rank - first - 1) / span * span;
    if (first + span < end) end = first + span;
  }
}

/* MPI_Wait would spin, and starve the very rank that it waits for where they share a core. */
static bool wait_politely(int error, MPI_Request *request, MPI_Status *status) {
  enum { YIELDING_NS = 200000, LONGEST_NAP_NS = 1000000 };
  uint64_t start = ipm_clock_ns(CLOCK_MONOTONIC);
  for (int is_done = 0; error == MPI_SUCCESS && (error = REAL(MPI_Test)(request, &is_done, status)) == MPI_SUCCESS;) {
    if (is_done) return true;
    long nap = (long)(ipm_clock_ns(CLOCK_MONOTONIC) - start) / 8;
    if (nap < YIELDING_NS / 8)
      sched_yield();
    else
      nanosleep(&(struct timespec){0, nap < LONGEST_NAP_NS ? nap : LONGEST_NAP_NS}, NULL);
  }
  return false;
}

void tree_send_up(enum tag tag, const void *bytes, size_t length) {
  MPI_Request request;
  MPI_Status status;
  wait_politely(REAL(MPI_Issend)(bytes, (int)length, MPI_BYTE, tree.parent, tag, tree.comm, &request), &request,
                &status);
}

void tree_send_down(const void *bytes, size_t length) {
  for (int at = 0; at < tree.child_count; at++)
    REAL(MPI_Send)(bytes, (int)length, MPI_BYTE, tree.children[at], WHOLE, tree.comm);
}

bool tree_receive(int rank, void *bytes, size_t room, MPI_Status *status) {
  MPI_Request request;
  return wait_politely(REAL(MPI_Irecv)(bytes, (int)room, MPI_BYTE, rank, MPI_ANY_TAG, tree.comm, &request), &request,
                       status);
}

void tree_share(void *bytes, size_t length) {
  MPI_Status status;
  if (tree.parent >= 0) tree_receive(tree.parent, bytes, length, &status);
  tree_send_down(bytes, length);
}
