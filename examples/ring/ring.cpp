// Passes every rank's number round a ring and adds them up, in a region that ends with its scope.
#include <ipm.h>
#include <mpi.h>

#include <iostream>

namespace {

class Region {
 public:
  explicit Region(const char *name) : name_(name) { ipm_region_begin(name_); }
  ~Region() { ipm_region_end(name_); }
  Region(const Region &) = delete;
  Region &operator=(const Region &) = delete;

 private:
  const char *name_;
};

double sum_round_ring(int rank, int ranks) {
  const Region region("ring");
  double token = rank + 1;
  double sum = 0;
  for (int hop = 0; hop < ranks; hop++) {
    MPI_Sendrecv_replace(&token, 1, MPI_DOUBLE, (rank + 1) % ranks, 0, (rank + ranks - 1) % ranks, 0, MPI_COMM_WORLD,
                         MPI_STATUS_IGNORE);
    sum += token;
  }
  ipm_add_flops(ranks);
  return sum;
}

}  // namespace

int main(int argc, char **argv) {
  int rank = 0;
  int ranks = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  const double sum = sum_round_ring(rank, ranks);
  if (rank == 0) std::cout << "sum " << sum << '\n';
  MPI_Finalize();
  return 0;
}
