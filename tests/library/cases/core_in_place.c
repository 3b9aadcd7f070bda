// With MPI_IN_PLACE, and away from the root, null types and null arrays are legal and are never read.
// stdout: rank 0: allreduce 3, allgather 1 2, gather 0 0, gatherv 0 0, alltoallv 1 2.
// stdout: rank 1: allreduce 3, allgather 1 2, gather 1 2, gatherv 1 2, alltoallv 1 2.
// expect: call=MPI_Allreduce peer=-1 count=2 bytes=40
// expect: call=MPI_Allgather peer=-1 count=2 bytes=24
// expect: call=MPI_Gather rank=0 peer=1 count=1 bytes=28
// expect: call=MPI_Gather rank=1 peer=1 count=1 bytes=28
// expect: call=MPI_Gatherv rank=0 peer=1 count=1 bytes=8
// expect: call=MPI_Gatherv rank=1 peer=1 count=1 bytes=36
// expect: call=MPI_Alltoallv rank=0 peer=-1 count=1 bytes=20
// expect: call=MPI_Alltoallv rank=1 peer=-1 count=1 bytes=40
// expect: call=traffic count=0
#include <mpi.h>
#include <stdio.h>

enum { ROOT = 1 };

int main(int argc, char **argv) {
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  int sum[5] = {rank + 1};
  MPI_Allreduce(MPI_IN_PLACE, sum, 5, MPI_INT, MPI_SUM, MPI_COMM_WORLD);

  int all[2][3] = {{0}};
  all[rank][0] = rank + 1;
  MPI_Allgather(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, all, 3, MPI_INT, MPI_COMM_WORLD);

  int even[2][7] = {{0}}, uneven[11] = {0};
  if (rank == ROOT) {
    int counts[2] = {2, 9}, offsets[2] = {0, 2};
    even[1][0] = uneven[2] = 2;
    MPI_Gather(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, even, 7, MPI_INT, ROOT, MPI_COMM_WORLD);
    MPI_Gatherv(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, uneven, counts, offsets, MPI_INT, ROOT, MPI_COMM_WORLD);
  } else {
    int mine[7] = {1};
    MPI_Gather(mine, 7, MPI_INT, NULL, 0, MPI_DATATYPE_NULL, ROOT, MPI_COMM_WORLD);
    MPI_Gatherv(mine, 2, MPI_INT, NULL, NULL, NULL, MPI_DATATYPE_NULL, ROOT, MPI_COMM_WORLD);
  }

  int counts[2][2] = {{1, 4}, {4, 6}}, offsets[2] = {0, 8}, swapped[16] = {[0] = rank + 1, [8] = rank + 1};
  MPI_Alltoallv(MPI_IN_PLACE, NULL, NULL, MPI_DATATYPE_NULL, swapped, counts[rank], offsets, MPI_INT, MPI_COMM_WORLD);

  printf("rank %d: allreduce %d, allgather %d %d, gather %d %d, gatherv %d %d, alltoallv %d %d.\n", rank, sum[0],
         all[0][0], all[1][0], even[0][0], even[1][0], uneven[0], uneven[2], swapped[0], swapped[8]);
  return MPI_Finalize();
}
