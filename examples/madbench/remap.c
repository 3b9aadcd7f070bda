/* pdgemr2d serves any two layouts: it packs every element into a buffer and unpacks it again, even on the rank that
 * keeps it, and moves one matrix at a time. Here both layouts have the same blocks, so a rank copies what it keeps
 * once, MPI moves the rest straight from matrix to matrix, and all gangs receive at the same time. */
#include "remap.h"

#include "../example.h"
#include "scalapack.h"

enum end { SOURCE, TARGET };

/* A rank's place along one axis of a grid. */
struct place {
  int coordinate, extent;
};

/* The stretches of one axis that go from one place to another: their lengths, and their local starts at each end. */
struct runs {
  int count;
  int *length, *start[2];
};

/* The elements that go from one rank to another. */
struct overlap {
  struct runs rows, columns;
};

static struct runs find_runs(int n, int block, struct place source, struct place target) {
  size_t most = n / block / source.extent + 1;
  int *memory = malloc(3 * most * sizeof *memory);
  if (!memory) fail("cannot remap", strerror(errno));
  struct runs runs = {0, memory, {memory + most, memory + 2 * most}};
  for (int b = source.coordinate; b * block < n; b += source.extent) {
    if (b % target.extent != target.coordinate) continue;
    int from = b / source.extent * block;
    int to = b / target.extent * block;
    int last = runs.count - 1;
    if (last < 0 || runs.start[SOURCE][last] + runs.length[last] != from ||
        runs.start[TARGET][last] + runs.length[last] != to) {
      last = runs.count++;
      runs.start[SOURCE][last] = from;
      runs.start[TARGET][last] = to;
      runs.length[last] = 0;
    }
    runs.length[last] += n - b * block < block ? n - b * block : block;
  }
  return runs;
}

static struct overlap find_overlap(const struct matrix *source, int sender, const struct grid *gang, int receiver) {
  const struct grid *all = source->grid;
  int from = sender - all->first_rank;
  int to = receiver - gang->first_rank;
  return (struct overlap){
      find_runs(source->rows, all->block, (struct place){from / all->columns, all->rows},
                (struct place){to / gang->columns, gang->rows}),
      find_runs(source->columns, all->block, (struct place){from % all->columns, all->columns},
                (struct place){to % gang->columns, gang->columns}),
  };
}

static void free_overlap(const struct overlap *overlap) {
  free(overlap->rows.length);
  free(overlap->columns.length);
}

static void copy_overlap(const struct overlap *overlap, const struct matrix *source, const struct matrix *target) {
  const struct runs *rows = &overlap->rows;
  const struct runs *columns = &overlap->columns;
  for (int run = 0; run < columns->count; run++)
    for (int j = 0; j < columns->length[run]; j++) {
      const double *from = local_column(source, columns->start[SOURCE][run] + j);
      double *to = local_column(target, columns->start[TARGET][run] + j);
      for (int i = 0; i < rows->count; i++)
        memcpy(to + rows->start[TARGET][i], from + rows->start[SOURCE][i], rows->length[i] * sizeof *to);
    }
}

/* Starts one end of a message for each run of columns, and returns how many. Where whole columns move, such a message
 * is contiguous, and MPI needs no buffer for it. */
static int start_messages(const struct overlap *overlap, enum end end, const struct matrix *matrix, int peer,
                          MPI_Request *requests) {
  const struct runs *rows = &overlap->rows;
  const struct runs *columns = &overlap->columns;
  if (!rows->count || !columns->count) return 0;
  MPI_Datatype pieces = MPI_DATATYPE_NULL;
  MPI_Datatype column = MPI_DATATYPE_NULL;
  MPI_Type_indexed(rows->count, rows->length, rows->start[end], MPI_DOUBLE, &pieces);
  MPI_Type_create_resized(pieces, 0, (MPI_Aint)(matrix->local_rows * sizeof(double)), &column);
  MPI_Type_commit(&column);
  for (int run = 0; run < columns->count; run++) {
    double *first = local_column(matrix, columns->start[end][run]);
    if (end == SOURCE)
      MPI_Isend(first, columns->length[run], column, peer, 0, MPI_COMM_WORLD, &requests[run]);
    else
      MPI_Irecv(first, columns->length[run], column, peer, 0, MPI_COMM_WORLD, &requests[run]);
  }
  MPI_Type_free(&column);
  MPI_Type_free(&pieces);
  return columns->count;
}

/* Starts this rank's messages for one matrix, and returns how many. */
static int start_move(const struct matrix *source, const struct grid *gang, const struct matrix *target,
                      MPI_Request *requests) {
  int rank = world_rank();
  int started = 0;
  for (int sender = 0; gang == target->grid && sender < source->grid->rows * source->grid->columns; sender++) {
    if (sender == rank) continue;
    struct overlap overlap = find_overlap(source, sender, gang, rank);
    started += start_messages(&overlap, TARGET, target, sender, requests + started);
    free_overlap(&overlap);
  }
  for (int receiver = gang->first_rank; receiver < gang->first_rank + gang->rows * gang->columns; receiver++) {
    if (receiver == rank) continue;
    struct overlap overlap = find_overlap(source, rank, gang, receiver);
    started += start_messages(&overlap, SOURCE, source, receiver, requests + started);
    free_overlap(&overlap);
  }
  return started;
}

static void custom_remap(int count, const struct matrix *sources, const struct grid *gangs, struct matrix *target) {
  /* A block of columns is in at most one message to or from each row of the other grid. */
  int block = target->grid->block;
  size_t most = (size_t)count * (sources->local_columns / block + 1) * gangs->rows +
                (size_t)(target->local_columns / block + 1) * sources->grid->rows;
  MPI_Request *requests = malloc(most * sizeof(MPI_Request));
  if (!requests) fail("cannot remap", strerror(errno));
  int started = 0;
  for (int g = 0; g < count; g++) started += start_move(&sources[g], &gangs[g], target, requests + started);

  int own = (int)(target->grid - gangs);
  if (own < count) {
    int rank = world_rank();
    struct overlap kept = find_overlap(&sources[own], rank, target->grid, rank);
    copy_overlap(&kept, &sources[own], target);
    free_overlap(&kept);
  }
  for (int i = 0; i < started; i++) MPI_Wait(&requests[i], MPI_STATUS_IGNORE);
  free(requests);
}

void remap(enum remap_method method, int count, const struct matrix *sources, const struct grid *gangs,
           struct matrix *target) {
  if (method == REMAP_CUSTOM) {
    custom_remap(count, sources, gangs, target);
    return;
  }
  int n = target->rows;
  for (int g = 0; g < count; g++)
    Cpdgemr2d(n, n, sources[g].values, 1, 1, sources[g].descriptor, target->values, 1, 1,
              matrix_shape(&gangs[g], n, n).descriptor, sources[g].grid->context);
}
