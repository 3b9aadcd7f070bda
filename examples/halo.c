/* HALO: heat spreads over a plate, a tile to each rank, and neighbours swap edges by one of three protocols. */
#include "example.h"

enum protocol { SENDRECV, NONBLOCKING, PERSISTENT };
static const char *const PROTOCOLS[] = {"sendrecv", "nonblocking", "persistent", NULL};

/* Opposite sides differ in their lowest bit. */
enum side { NORTH, SOUTH, WEST, EAST, SIDES };

struct tile {
  int n;
  MPI_Comm grid;
  int neighbour[SIDES];
  double *heat, *next; /* n x n cells inside a ring of ghosts */
  double *out[SIDES], *in[SIDES];
  MPI_Request requests[2 * SIDES];
};

/* Cell k along a side: a ghost at depth 0, the tile's own edge at depth 1. */
static double *edge_cell(const struct tile *tile, int side, int depth, int k) {
  size_t width = (size_t)tile->n + 2;
  size_t across = side == NORTH || side == WEST ? (size_t)depth : width - 1 - depth;
  return &tile->heat[side < WEST ? across * width + k + 1 : (k + 1) * width + across];
}

static struct tile create_tile(int n) {
  size_t cells = ((size_t)n + 2) * (n + 2);
  struct tile tile = {.n = n, .heat = allocate(cells), .next = allocate(cells)};
  int shape[2] = {0, 0};
  MPI_Dims_create(world_size(), 2, shape);
  MPI_Cart_create(MPI_COMM_WORLD, 2, shape, (int[]){0, 0}, 0, &tile.grid);
  MPI_Cart_shift(tile.grid, 0, 1, &tile.neighbour[NORTH], &tile.neighbour[SOUTH]);
  MPI_Cart_shift(tile.grid, 1, 1, &tile.neighbour[WEST], &tile.neighbour[EAST]);
  for (int side = 0; side < SIDES; side++) {
    tile.out[side] = allocate(n);
    tile.in[side] = allocate(n);
  }
  double start = 1 + world_rank();
  for (size_t i = 0; i < cells; i++) tile.heat[i] = start;
  return tile;
}

static void free_tile(struct tile *tile) {
  for (int side = 0; side < SIDES; side++) {
    free(tile->out[side]);
    free(tile->in[side]);
  }
  free(tile->heat);
  free(tile->next);
  MPI_Comm_free(&tile->grid);
}

/* A message's tag is the side that it leaves by. */
static void make_requests(struct tile *tile, enum protocol protocol) {
  for (int side = 0; side < SIDES; side++)
    (protocol == PERSISTENT ? MPI_Recv_init : MPI_Irecv)(tile->in[side], tile->n, MPI_DOUBLE, tile->neighbour[side],
                                                         side ^ 1, tile->grid, &tile->requests[side]);
  for (int side = 0; side < SIDES; side++)
    (protocol == PERSISTENT ? MPI_Send_init : MPI_Isend)(tile->out[side], tile->n, MPI_DOUBLE, tile->neighbour[side],
                                                         side, tile->grid, &tile->requests[SIDES + side]);
}

static void exchange(struct tile *tile, enum protocol protocol) {
  for (int side = 0; side < SIDES; side++)
    for (int k = 0; k < tile->n; k++) tile->out[side][k] = *edge_cell(tile, side, 1, k);

  if (protocol == SENDRECV) {
    for (int side = 0; side < SIDES; side++)
      MPI_Sendrecv(tile->out[side], tile->n, MPI_DOUBLE, tile->neighbour[side], side, tile->in[side ^ 1], tile->n,
                   MPI_DOUBLE, tile->neighbour[side ^ 1], side, tile->grid, MPI_STATUS_IGNORE);
  } else {
    MPI_Status statuses[2 * SIDES];
    if (protocol == NONBLOCKING) make_requests(tile, protocol);
    if (protocol == PERSISTENT) MPI_Startall(2 * SIDES, tile->requests);
    MPI_Waitall(2 * SIDES, tile->requests, statuses);
  }

  for (int side = 0; side < SIDES; side++)
    for (int k = 0; k < tile->n; k++) *edge_cell(tile, side, 0, k) = tile->in[side][k];
}

static void diffuse(struct tile *tile) {
  size_t n = tile->n;
  size_t width = n + 2;
  double *heat = tile->heat;
  for (size_t row = 1; row <= n; row++)
    for (size_t i = row * width + 1; i <= row * width + n; i++)
      tile->next[i] = 0.25 * (heat[i - width] + heat[i + width] + heat[i - 1] + heat[i + 1]);
  tile->heat = tile->next;
  tile->next = heat;
  add_flops(4.0 * (double)(n * n));
}

static double total_heat(const struct tile *tile) {
  size_t n = tile->n;
  double heat = 0;
  for (size_t row = 1; row <= n; row++)
    for (size_t column = 1; column <= n; column++) heat += tile->heat[row * (n + 2) + column];
  MPI_Allreduce(MPI_IN_PLACE, &heat, 1, MPI_DOUBLE, MPI_SUM, tile->grid);
  return heat;
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  struct arguments arguments = start_arguments(argv, "halo [sendrecv|nonblocking|persistent [TILE [STEPS]]]");
  enum protocol protocol = next_word(&arguments, "protocol", PROTOCOLS);
  int n = next_number(&arguments, "TILE", 600, 100000);
  int steps = next_number(&arguments, "STEPS", 2000, 1000000000);
  end_arguments(&arguments);

  struct tile tile = create_tile(n);
  if (protocol == PERSISTENT) make_requests(&tile, protocol);
  for (int step = 0; step < steps; step++) {
    region_begin("exchange");
    exchange(&tile, protocol);
    region_end("exchange");
    region_begin("diffuse");
    diffuse(&tile);
    region_end("diffuse");
  }
  double heat = total_heat(&tile);
  if (world_rank() == 0) printf("heat after %d steps: %.12e\n", steps, heat);

  if (protocol == PERSISTENT)
    for (int i = 0; i < 2 * SIDES; i++) MPI_Request_free(&tile.requests[i]);
  free_tile(&tile);
  MPI_Finalize();
  return 0;
}
