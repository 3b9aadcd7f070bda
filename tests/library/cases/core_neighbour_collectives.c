// A neighbourhood collective is one message to each neighbour; the ends of an open line have only one.
// ranks: 3
// stdout: rank 1: alltoall 10 12, alltoallv 10 12.
// stdout: rank 2: alltoall 11 -1, alltoallv 11 -1.
// expect: call=MPI_Neighbor_alltoall rank=1 peer=-1 count=2 bytes=40
// expect: call=MPI_Neighbor_alltoallv rank=1 peer=-1 count=1 bytes=40
// expect: call=traffic rank=0 peer=1 count=3 bytes=68
// expect: call=traffic rank=1 peer=0 count=3 bytes=52
// expect: call=traffic rank=1 peer=2 count=3 bytes=68
// expect: call=traffic rank=2 peer=1 count=3 bytes=52
// expect: call=traffic bytes=240
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv) {
  int rank, size = 3, periodic = 0, mine[10], even[10], uneven[10];
  MPI_Comm line;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Cart_create(MPI_COMM_WORLD, 1, &size, &periodic, 0, &line);
  for (int i = 0; i < 10; i++) {
    mine[i] = 10 + rank;
    even[i] = uneven[i] = -1;
  }

  for (int i = 0; i < 2; i++) MPI_Neighbor_alltoall(mine, 5, MPI_INT, even, 5, MPI_INT, line);

  // 3 ints go to the left and 7 to the right.
  int out_counts[2] = {3, 7}, out_offsets[2] = {0, 3}, in_counts[2] = {7, 3}, in_offsets[2] = {0, 7};
  MPI_Neighbor_alltoallv(mine, out_counts, out_offsets, MPI_INT, uneven, in_counts, in_offsets, MPI_INT, line);

  printf("rank %d: alltoall %d %d, alltoallv %d %d.\n", rank, even[0], even[5], uneven[0], uneven[7]);
  MPI_Comm_free(&line);
  return MPI_Finalize();
}
