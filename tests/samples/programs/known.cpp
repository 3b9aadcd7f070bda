// The C++ twin of known.c.
#include <mpi.h>

#include "burn.h"

namespace {
__attribute__((noinline)) void light() { BURN("light", 0.1); /* at: light */ }
}  // namespace

namespace grid {
template <typename Cell>
struct Solver {
  __attribute__((noinline)) static void heavy(Cell seconds) { BURN("heavy", seconds); /* at: heavy */ }
};
}  // namespace grid

__attribute__((noinline)) static void uneven(int rank) { BURN("uneven", rank ? 0.4 : 0.1); /* at: uneven */ }

int main(int argc, char **argv) {
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  light();
  grid::Solver<double>::heavy(0.3);
  uneven(rank);
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Finalize();
}
