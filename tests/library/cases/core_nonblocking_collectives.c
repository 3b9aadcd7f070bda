// Nonblocking collectives have the sizes and roots of their blocking forms.
// stdout: rank 0: bcast 2, allreduce 3, alltoall 2, scatterv 2, reduce_scatter 3.
// stdout: rank 1: bcast 2, allreduce 3, alltoall 2, scatterv 2, reduce_scatter 3.
// expect: call=MPI_Ibcast peer=1 count=2 bytes=88
// expect: call=MPI_Iallreduce peer=-1 count=2 bytes=104
// expect: call=MPI_Ialltoall peer=-1 count=2 bytes=56
// expect: call=MPI_Iscatterv rank=0 peer=1 count=1 bytes=12
// expect: call=MPI_Iscatterv rank=1 peer=1 count=1 bytes=40
// expect: call=MPI_Ireduce_scatter rank=0 count=1 bytes=12
// expect: call=MPI_Ireduce_scatter rank=1 count=1 bytes=40
// expect: call=MPI_Ibarrier count=2 bytes=0
// expect: call=MPI_Waitall count=2
// expect: call=traffic count=0
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv) {
  int rank, mine[14], bcast[11], sum[13], swapped[14], share[10], summed_share[10];
  int counts[2] = {3, 10}, offsets[2] = {0, 3};
  MPI_Request requests[6];
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (int i = 0; i < 14; i++) mine[i] = rank + 1;
  for (int i = 0; i < 11; i++) bcast[i] = rank + 1;

  MPI_Ibcast(bcast, 11, MPI_INT, 1, MPI_COMM_WORLD, &requests[0]);
  MPI_Iallreduce(mine, sum, 13, MPI_INT, MPI_SUM, MPI_COMM_WORLD, &requests[1]);
  MPI_Ialltoall(mine, 7, MPI_INT, swapped, 7, MPI_INT, MPI_COMM_WORLD, &requests[2]);
  MPI_Iscatterv(mine, counts, offsets, MPI_INT, share, counts[rank], MPI_INT, 1, MPI_COMM_WORLD, &requests[3]);
  MPI_Ireduce_scatter(mine, summed_share, counts, MPI_INT, MPI_SUM, MPI_COMM_WORLD, &requests[4]);
  MPI_Ibarrier(MPI_COMM_WORLD, &requests[5]);
  MPI_Waitall(6, requests, MPI_STATUSES_IGNORE);

  printf("rank %d: bcast %d, allreduce %d, alltoall %d, scatterv %d, reduce_scatter %d.\n", rank, bcast[10], sum[12],
         swapped[13], share[2], summed_share[2]);
  return MPI_Finalize();
}
