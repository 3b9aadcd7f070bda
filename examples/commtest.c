/* COMMTEST: pairs of ranks swap messages of growing size, one way at a time or both ways at once. */
#include "example.h"

enum protocol { BLOCKING, SYNCHRONOUS, NONBLOCKING, SENDRECV };
static const char *const PROTOCOLS[] = {"blocking", "synchronous", "nonblocking", "sendrecv", NULL};

enum direction { ONE_WAY, BOTH_WAYS };
static const char *const DIRECTIONS[] = {"one-way", "both-ways", NULL};

enum { LARGEST = 1 << 22 };

struct pair {
  enum protocol protocol;
  enum direction direction;
  int peer; /* MPI_PROC_NULL on a rank that sits out */
  int leads;
  double *out, *in;
};

/* Sends to `to` and receives from `from`; either may be MPI_PROC_NULL. */
static void transfer(const struct pair *pair, int bytes, int to, int from) {
  if (pair->protocol == SENDRECV) {
    MPI_Sendrecv(pair->out, bytes, MPI_BYTE, to, 0, pair->in, bytes, MPI_BYTE, from, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
    return;
  }
  if (to == MPI_PROC_NULL && pair->protocol != NONBLOCKING) {
    MPI_Recv(pair->in, bytes, MPI_BYTE, from, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    return;
  }
  /* The receive is posted first, or two blocking sends could wait for each other. */
  MPI_Request requests[2];
  MPI_Status statuses[2];
  int posted = 0;
  if (from != MPI_PROC_NULL) MPI_Irecv(pair->in, bytes, MPI_BYTE, from, 0, MPI_COMM_WORLD, &requests[posted++]);
  if (pair->protocol != NONBLOCKING)
    (pair->protocol == BLOCKING ? MPI_Send : MPI_Ssend)(pair->out, bytes, MPI_BYTE, to, 0, MPI_COMM_WORLD);
  else if (to != MPI_PROC_NULL)
    MPI_Isend(pair->out, bytes, MPI_BYTE, to, 0, MPI_COMM_WORLD, &requests[posted++]);
  if (posted) MPI_Waitall(posted, requests, statuses);
}

static double seconds_a_swap(const struct pair *pair, int bytes, int swaps) {
  double start = MPI_Wtime();
  for (int i = 0; i < swaps && pair->peer != MPI_PROC_NULL; i++) {
    if (pair->direction == BOTH_WAYS) {
      transfer(pair, bytes, pair->peer, pair->peer);
    } else {
      if (pair->leads) transfer(pair, bytes, pair->peer, MPI_PROC_NULL);
      transfer(pair, bytes, MPI_PROC_NULL, pair->peer);
      if (!pair->leads) transfer(pair, bytes, pair->peer, MPI_PROC_NULL);
    }
  }
  return (MPI_Wtime() - start) / swaps;
}

/* Pair k is led by the k-th rank among the first `distance` of every 2 x `distance`. */
static int leader_of(int k, int distance) { return k / distance * 2 * distance + k % distance; }

static struct pair read_pair(struct arguments *arguments) {
  struct pair pair = {.peer = MPI_PROC_NULL};
  pair.protocol = next_word(arguments, "protocol", PROTOCOLS);
  pair.direction = next_word(arguments, "direction", DIRECTIONS);
  int distance = next_number(arguments, "DISTANCE", 1, 100000000);
  int pairs = next_number(arguments, "PAIRS", 1, 100000000);
  int needed = leader_of(pairs - 1, distance) + distance + 1;
  if (needed > world_size())
    refuse(arguments, "DISTANCE %d and PAIRS %d need %d ranks, and the job has %d", distance, pairs, needed,
           world_size());
  int rank = world_rank();
  pair.leads = rank / distance % 2 == 0;
  if (rank / (2 * distance) * distance + rank % distance < pairs)
    pair.peer = rank + (pair.leads ? distance : -distance);
  return pair;
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  struct arguments arguments = start_arguments(
      argv, "commtest [blocking|synchronous|nonblocking|sendrecv [one-way|both-ways [DISTANCE [PAIRS [SWAPS]]]]]");
  struct pair pair = read_pair(&arguments);
  int swaps = next_number(&arguments, "SWAPS", 200, 1000000000);
  end_arguments(&arguments);
  pair.out = allocate(LARGEST / sizeof(double));
  pair.in = allocate(LARGEST / sizeof(double));
  memset(pair.out, 1, LARGEST); /* untouched memory is one shared page, which would flatter the bandwidth */

  int prints = world_rank() == 0;
  if (prints) printf("%10s %12s %12s\n", "bytes", "us a swap", "MB/s a pair");
  for (int bytes = 8; bytes <= LARGEST; bytes *= 2) {
    MPI_Barrier(MPI_COMM_WORLD);
    region_begin("swap");
    double seconds = seconds_a_swap(&pair, bytes, swaps);
    region_end("swap");
    if (prints) printf("%10d %12.2f %12.1f\n", bytes, seconds * 1e6, 2e-6 * bytes / seconds);
  }

  free(pair.out);
  free(pair.in);
  MPI_Finalize();
  return 0;
}
