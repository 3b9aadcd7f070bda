// A derived type has its size, not its extent, also if it is freed before the wait or only partly filled.
// stdout: sums 3 7 12, partial 5.
// expect: call=MPI_Isend rank=0 peer=1 count=3 bytes=176
// expect: call=MPI_Irecv rank=1 peer=0 count=3 bytes=176
// expect: call=MPI_Recv rank=1 peer=0 count=1 bytes=40
// expect: call=MPI_Type_vector count=7
// expect: call=MPI_Type_free count=7
// expect: call=traffic rank=0 peer=1 count=4 bytes=216
#include <mpi.h>

#include <cstdio>
#include <numeric>
#include <vector>

namespace {

MPI_Datatype column_of(int rows) {
  MPI_Datatype column;
  MPI_Type_vector(rows, 1, 10, MPI_DOUBLE, &column);
  MPI_Type_commit(&column);
  return column;
}

// Moves a column of ones from rank 0 to rank 1 and returns the sum of the matrix.
double move_column(int rank, int rows) {
  std::vector<double> matrix(200, rank == 0);
  MPI_Datatype column = column_of(rows);
  MPI_Request request;
  if (rank == 0) MPI_Isend(matrix.data(), 1, column, 1, 0, MPI_COMM_WORLD, &request);
  if (rank == 1) MPI_Irecv(matrix.data(), 1, column, 0, 0, MPI_COMM_WORLD, &request);
  MPI_Type_free(&column);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  return std::accumulate(matrix.begin(), matrix.end(), 0.0);
}

}  // namespace

int main(int argc, char **argv) {
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  std::vector<double> sums, matrix(200, rank == 0);
  for (int rows : {3, 7, 12}) sums.push_back(move_column(rank, rows));

  if (rank == 0) {
    MPI_Send(matrix.data(), 5, MPI_DOUBLE, 1, 1, MPI_COMM_WORLD);
  } else {
    MPI_Datatype column = column_of(9);  // MPI_Get_count would give MPI_UNDEFINED
    MPI_Recv(matrix.data(), 1, column, 0, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Type_free(&column);
    double partial = std::accumulate(matrix.begin(), matrix.end(), 0.0);
    std::printf("sums %.0f %.0f %.0f, partial %.0f.\n", sums[0], sums[1], sums[2], partial);
  }
  return MPI_Finalize();
}
