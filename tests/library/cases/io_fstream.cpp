// C++ streams open through stdio but move data through the descriptor; every byte counts once.
// stdout: rank 1: title field, sum 12345.
// expect: rank=0 region=save bytes=98766
// expect: rank=0 region=load bytes=98766
// expect: rank=1 region=save bytes=98766
#include <mpi.h>

#include <cstdio>
#include <fstream>
#include <numeric>
#include <string>
#include <vector>

int main(int argc, char **argv) {
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  const std::string path = "data." + std::to_string(rank);
  std::vector<double> saved(12345, 1.0), loaded(saved.size());
  const std::streamsize bytes = saved.size() * sizeof(double);
  std::string title;

  MPI_Pcontrol(1, "save");
  std::ofstream out(path, std::ios::binary);
  out << "field\n";
  out.write(reinterpret_cast<const char *>(saved.data()), bytes);
  out.close();
  MPI_Pcontrol(-1, "save");

  MPI_Pcontrol(1, "load");
  std::ifstream in(path, std::ios::binary);
  std::getline(in, title);
  in.read(reinterpret_cast<char *>(loaded.data()), bytes);
  in.close();
  MPI_Pcontrol(-1, "load");

  double sum = std::accumulate(loaded.begin(), loaded.end(), 0.0);
  std::printf("rank %d: title %s, sum %.0f.\n", rank, title.c_str(), sum);
  return MPI_Finalize();
}
