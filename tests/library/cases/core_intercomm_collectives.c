// Ranks 0 and 1 face rank 2. Every argument that is insignificant on a rank is null or absurd there.
// ranks: 3
// expect: call=MPI_Bcast,MPI_Reduce,MPI_Gather,MPI_Scatter,MPI_Gatherv,MPI_Scatterv rank=0 peer=-2 count=1 bytes=0
// expect: call=MPI_Bcast,MPI_Reduce,MPI_Gather,MPI_Scatter rank=1 peer=1 count=1 bytes=12
// expect: call=MPI_Gatherv,MPI_Scatterv rank=1 peer=1 count=1 bytes=0
// expect: call=MPI_Bcast,MPI_Reduce,MPI_Gather,MPI_Scatter,MPI_Gatherv,MPI_Scatterv rank=2 peer=1 count=1 bytes=12
// expect: call=MPI_Allgather,MPI_Alltoall,MPI_Allreduce,MPI_Allgatherv peer=-1 count=3 bytes=36
// expect: call=MPI_Alltoallv,MPI_Reduce_scatter rank=0 bytes=12
// expect: call=MPI_Alltoallv,MPI_Reduce_scatter rank=2 bytes=24
// expect: call=MPI_Allreduce comm_size=3 count=3
// expect: call=traffic count=0
#include <mpi.h>
#include <stddef.h>

static int out[16], in[16];
static const int threes[] = {3, 3}, offsets[] = {0, 3};

static void rooted(MPI_Comm inter, int root) {
  int is_root = root == MPI_ROOT, is_leaf = root >= 0;
  int root_count = is_root ? 3 : 1 << 20, leaf_count = is_leaf ? 3 : 1 << 20;
  MPI_Datatype root_type = is_root ? MPI_INT : MPI_DATATYPE_NULL, leaf_type = is_leaf ? MPI_INT : MPI_DATATYPE_NULL;
  const int *counts = is_root ? threes : NULL, *places = is_root ? offsets : NULL;
  MPI_Bcast(out, 3, MPI_INT, root, inter);
  MPI_Reduce(out, in, 3, MPI_INT, MPI_SUM, root, inter);
  MPI_Gather(out, leaf_count, leaf_type, in, root_count, root_type, root, inter);
  MPI_Scatter(out, root_count, root_type, in, leaf_count, leaf_type, root, inter);
  MPI_Gatherv(out, leaf_count, leaf_type, in, counts, places, root_type, root, inter);
  MPI_Scatterv(out, counts, places, root_type, in, leaf_count, leaf_type, root, inter);
}

int main(int argc, char **argv) {
  int rank;
  MPI_Comm side, inter;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_split(MPI_COMM_WORLD, rank / 2, rank, &side);
  MPI_Intercomm_create(side, 0, MPI_COMM_WORLD, rank == 2 ? 0 : 2, 0, &inter);
  rooted(inter, (int[]){MPI_PROC_NULL, MPI_ROOT, 1}[rank]);
  MPI_Allgather(out, 3, MPI_INT, in, 3, MPI_INT, inter);
  MPI_Allgatherv(out, 3, MPI_INT, in, threes, offsets, MPI_INT, inter);
  MPI_Alltoall(out, 3, MPI_INT, in, 3, MPI_INT, inter);
  MPI_Alltoallv(out, threes, offsets, MPI_INT, in, threes, offsets, MPI_INT, inter);
  MPI_Allreduce(out, in, 3, MPI_INT, MPI_SUM, inter);
  MPI_Reduce_scatter(out, in, rank == 2 ? (int[]){6} : threes, MPI_INT, MPI_SUM, inter);
  return MPI_Finalize();
}
