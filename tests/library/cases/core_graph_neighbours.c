// Neighbours on graphs over a reversed communicator: with an edge to oneself, with weights, and with no way out.
// expect: call=MPI_Neighbor_allgather,MPI_Ineighbor_alltoall,MPI_Neighbor_allgatherv region=graph count=2 bytes=16
// expect: call=traffic region=graph rank=0 peer=1 count=3 bytes=24
// expect: call=traffic region=graph rank=1 peer=0 count=3 bytes=24
// expect: call=MPI_Neighbor_alltoallv region=directed rank=1 count=2 bytes=32
// expect: call=MPI_Ineighbor_alltoallw region=directed rank=1 count=2 bytes=50
// expect: call=traffic region=directed rank=1 peer=1 count=4 bytes=10
// expect: call=traffic region=directed rank=1 peer=0 count=4 bytes=72
// expect: call=MPI_Neighbor_alltoallv,MPI_Ineighbor_alltoallw region=directed rank=0 count=2 bytes=0
// expect: call=traffic region=directed rank=0 count=0
// expect: call=MPI_Topo_test,MPI_Graph_neighbors,MPI_Dist_graph_neighbors count=0
#include <mpi.h>

static double out[16], in[16];

static void on_graph(MPI_Comm reversed) {
  MPI_Comm graph;
  MPI_Request request;
  MPI_Graph_create(reversed, 2, (int[]){1, 2}, (int[]){1, 0}, 0, &graph);
  MPI_Neighbor_allgather(out, 2, MPI_INT, in, 2, MPI_INT, graph);
  MPI_Neighbor_allgatherv(out, 2, MPI_INT, in, (int[]){2}, (int[]){0}, MPI_INT, graph);
  MPI_Ineighbor_alltoall(out, 2, MPI_INT, in, 2, MPI_INT, graph, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Comm_free(&graph);
}

/* Its rank 0 sends to both; its rank 1 to no one. */
static void on_directed(MPI_Comm reversed, int own, const int *weights) {
  const int both[] = {0, 1}, counts[] = {1, 3}, places[] = {0, 4};
  const MPI_Aint byte_places[] = {0, 8};
  const MPI_Datatype types[] = {MPI_CHAR, MPI_DOUBLE};
  MPI_Comm graph;
  MPI_Request request;
  MPI_Dist_graph_create_adjacent(reversed, 1, both, weights, own ? 0 : 2, both, weights, MPI_INFO_NULL, 0, &graph);
  MPI_Neighbor_alltoallv(out, counts, places, MPI_INT, in, counts + own, places, MPI_INT, graph);
  MPI_Ineighbor_alltoallw(out, counts, byte_places, types, in, counts + own, byte_places, types + own, graph, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Comm_free(&graph);
}

int main(int argc, char **argv) {
  int rank;
  MPI_Comm reversed;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_split(MPI_COMM_WORLD, 0, -rank, &reversed);
  MPI_Pcontrol(1, "graph");
  on_graph(reversed);
  MPI_Pcontrol(-1, "graph");
  MPI_Pcontrol(1, "directed");
  on_directed(reversed, 1 - rank, MPI_UNWEIGHTED);
  on_directed(reversed, 1 - rank, (int[]){5, 6});
  return MPI_Finalize();
}
