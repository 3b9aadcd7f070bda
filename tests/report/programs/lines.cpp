#include <mpi.h>

#include <algorithm>
#include <vector>

namespace grid {
template <typename T>
struct Halo {
  __attribute__((noinline)) void swap(T &value) {
    MPI_Bcast(&value, sizeof value, MPI_BYTE, 0, MPI_COMM_WORLD);  // at: bcast
    value++;
  }
};
}  // namespace grid

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  double value = argc;
  grid::Halo<double>().swap(value);
  std::vector<MPI_Comm> worlds(2, MPI_COMM_WORLD);
  std::for_each(worlds.begin(), worlds.end(), MPI_Barrier);  // at: for_each
  MPI_Finalize();
  return 0;
}
