/* Measures latency, bandwidth and the STREAM triad for `ipm calibrate`, which compiles it with the user's MPI.
 * Rank 0 prints "ipm-calibrate NAME VALUE" lines, named after the fields of the machine file. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SMALL = 8, LARGEST = 1 << 22, TRIALS = 10 };

/* The three arrays of a node's ranks take 768 MB together, which is beyond its caches. */
static const size_t TRIAD_LENGTH_A_NODE = 32000000;
static const size_t TRIAD_LEAST_LENGTH = 2000000;

static int rank;

static void *filled(size_t bytes) {
  void *memory = malloc(bytes);
  if (!memory) {
    fprintf(stderr, "out of memory\n");
    MPI_Abort(MPI_COMM_WORLD, 1);
    exit(1);
  }
  return memset(memory, 1, bytes);
}

static void print(const char *prefix, const char *name, double value) {
  if (rank == 0) printf("ipm-calibrate %s%s %.6g\n", prefix, name, value);
}

/* Half a round trip, in the best trial. Trials are short, so that some escape other work on the machine. */
static double one_way_seconds(int peer, int bytes, int trips, char *out, char *in) {
  double best = 0;
  double begun = MPI_Wtime();
  int more = 1;
  for (int trial = 0; more; trial++) {
    double start = MPI_Wtime();
    for (int trip = 0; trip < trips; trip++) {
      if (rank == 0) MPI_Send(out, bytes, MPI_BYTE, peer, 0, MPI_COMM_WORLD);
      MPI_Recv(in, bytes, MPI_BYTE, peer, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
      if (rank != 0) MPI_Send(out, bytes, MPI_BYTE, peer, 0, MPI_COMM_WORLD);
    }
    double end = MPI_Wtime();
    if (trial == 0 || end - start < best) best = end - start;
    more = trial < 2 || end - begun < 0.1;
    if (rank == 0)
      MPI_Send(&more, 1, MPI_INT, peer, 0, MPI_COMM_WORLD);
    else
      MPI_Recv(&more, 1, MPI_INT, peer, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }
  return best / trips / 2;
}

/* Between rank 0 and `partner`. Bandwidth is the best over the large sizes. */
static void ping_pong(const char *prefix, int partner) {
  if (rank == 0 || rank == partner) {
    int peer = partner - rank;
    char *out = filled(LARGEST);
    char *in = filled(LARGEST);
    print(prefix, "latency_s", one_way_seconds(peer, SMALL, 50, out, in));
    double best = 0;
    for (int bytes = LARGEST / 64; bytes <= LARGEST; bytes *= 4) {
      double rate = bytes / one_way_seconds(peer, bytes, 4, out, in);
      if (rate > best) best = rate;
    }
    print(prefix, "bandwidth_mb_per_s", best / 1e6);
    free(out);
    free(in);
  }
  MPI_Barrier(MPI_COMM_WORLD);
}

/* All ranks run at once, since they share the memory's bandwidth. */
static void triad(int ranks, int ranks_on_node) {
  size_t length = TRIAD_LENGTH_A_NODE / ranks_on_node;
  if (length < TRIAD_LEAST_LENGTH) length = TRIAD_LEAST_LENGTH;
  double *a = filled(3 * length * sizeof *a);
  double *b = a + length;
  double *c = b + length;
  for (size_t i = 0; i < length; i++) b[i] = c[i] = 1;
  double best = 0;
  for (int trial = 0; trial < TRIALS; trial++) {
    MPI_Barrier(MPI_COMM_WORLD);
    double start = MPI_Wtime();
    for (size_t i = 0; i < length; i++) a[i] = b[i] + 3 * c[i];
    __asm__ volatile("" : : "r"(a) : "memory"); /* or the compiler drops stores that nobody reads */
    double rate = 3.0 * sizeof *a * (double)length / (MPI_Wtime() - start);
    MPI_Allreduce(MPI_IN_PLACE, &rate, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    if (rate > best) best = rate;
  }
  print("", "triad_mb_per_s", best / ranks / 1e6);
  free(a);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  int ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);

  MPI_Comm node = MPI_COMM_NULL;
  int ranks_on_node = 0;
  int first_on_node = 0;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, rank, MPI_INFO_NULL, &node);
  MPI_Comm_size(node, &ranks_on_node);
  MPI_Allreduce(&rank, &first_on_node, 1, MPI_INT, MPI_MIN, node);
  MPI_Comm_free(&node);

  /* The first other rank on rank 0's node, and the first off it; `ranks` where there is none. */
  int partners[] = {first_on_node == 0 && rank != 0 ? rank : ranks, first_on_node != 0 ? rank : ranks};
  MPI_Allreduce(MPI_IN_PLACE, partners, 2, MPI_INT, MPI_MIN, MPI_COMM_WORLD);
  if (partners[0] < ranks) ping_pong("", partners[0]);
  if (partners[1] < ranks) ping_pong("off_node_", partners[1]);
  if (ranks > 1) triad(ranks, ranks_on_node);

  char host[MPI_MAX_PROCESSOR_NAME];
  int length = 0;
  MPI_Get_processor_name(host, &length);
  if (rank == 0) printf("ipm-calibrate host %s\n", host);
  MPI_Finalize();
  return 0;
}
