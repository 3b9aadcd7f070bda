/* An ocean model, as POP: each step has a baroclinic phase, all computation, and a barotropic solve for the height of
 * the surface, all small messages. The ocean has a fixed size and is cut into bands of latitude. */
#include <math.h>

#include "example.h"

enum solver { CLASSIC, CHRONOPOULOS_GEAR };
static const char *const SOLVERS[] = {"classic", "chronopoulos-gear", NULL};

enum { LEVELS = 60, MOST_ITERATIONS = 1000 };
static const double STIFFNESS = 50;
static const double TOLERANCE = 1e-10;

/* Surface fields hold `cells` values, with a ghost row before them and after. */
struct ocean {
  int width, cells, first_cell, north, south;
  double *temperature; /* LEVELS to a cell */
  double *height, *residual, *search, *image, *scratch;
};

static double *create_field(const struct ocean *ocean) {
  return allocate((size_t)ocean->cells + 2 * (size_t)ocean->width) + ocean->width;
}

static struct ocean create_ocean(int width) {
  long rank = world_rank();
  long ranks = world_size();
  struct ocean ocean = {.width = width, .first_cell = (int)(width * rank / ranks) * width};
  ocean.cells = (int)(width * (rank + 1) / ranks) * width - ocean.first_cell;
  ocean.north = rank > 0 ? (int)rank - 1 : MPI_PROC_NULL;
  ocean.south = rank + 1 < ranks ? (int)rank + 1 : MPI_PROC_NULL;
  ocean.temperature = allocate((size_t)ocean.cells * LEVELS);
  ocean.height = create_field(&ocean);
  ocean.residual = create_field(&ocean);
  ocean.search = create_field(&ocean);
  ocean.image = create_field(&ocean);
  ocean.scratch = create_field(&ocean);
  return ocean;
}

static void free_ocean(struct ocean *ocean) {
  double *fields[] = {ocean->height, ocean->residual, ocean->search, ocean->image, ocean->scratch};
  for (size_t i = 0; i < sizeof fields / sizeof *fields; i++) free(fields[i] - ocean->width);
  free(ocean->temperature);
}

/* Mixes each column downwards from the sun's heat. Its buoyancy is what drives the surface. */
static void baroclinic(struct ocean *ocean, int step) {
  for (int i = 0; i < ocean->cells; i++) {
    double *column = &ocean->temperature[(size_t)i * LEVELS];
    double above = 15 + 10 * sin(0.37 * (ocean->first_cell + i) + 0.1 * step);
    double buoyancy = 0;
    for (int level = 0; level < LEVELS; level++) {
      column[level] += 0.5 * (above - column[level]) / sqrt(1 + fabs(above - column[level]));
      above = column[level];
      buoyancy += 1e-3 * above;
    }
    ocean->residual[i] = buoyancy;
  }
  add_flops(9.0 * LEVELS * ocean->cells);
}

/* out = (1 - STIFFNESS x Laplacian) in, on an ocean that wraps from east to west. */
static void apply(const struct ocean *ocean, double *in, double *out) {
  int width = ocean->width;
  MPI_Sendrecv(in, width, MPI_DOUBLE, ocean->north, 0, in + ocean->cells, width, MPI_DOUBLE, ocean->south, 0,
               MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Sendrecv(in + ocean->cells - width, width, MPI_DOUBLE, ocean->south, 1, in - width, width, MPI_DOUBLE,
               ocean->north, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  for (int row = 0; row < ocean->cells; row += width)
    for (int i = row; i < row + width; i++) {
      double west = in[i > row ? i - 1 : row + width - 1];
      double east = in[i < row + width - 1 ? i + 1 : row];
      out[i] = (1 + 4 * STIFFNESS) * in[i] - STIFFNESS * (in[i - width] + in[i + width] + west + east);
    }
}

static double local_dot(const struct ocean *ocean, const double *x, const double *y) {
  double sum = 0;
#pragma omp simd reduction(+ : sum)
  for (int i = 0; i < ocean->cells; i++) sum += x[i] * y[i];
  return sum;
}

static double dot(const struct ocean *ocean, const double *x, const double *y) {
  double sum = local_dot(ocean, x, y);
  MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  return sum;
}

/* out = x + factor y */
static void combine(const struct ocean *ocean, double *out, const double *x, double factor, const double *y) {
  for (int i = 0; i < ocean->cells; i++) out[i] = x[i] + factor * y[i];
}

/* Conjugate gradients, with two Allreduces an iteration. Returns the number of iterations. */
static int solve_classic(struct ocean *ocean) {
  double first = 0;
  double previous = INFINITY;
  for (int iteration = 0;; iteration++) {
    double norm = dot(ocean, ocean->residual, ocean->residual);
    if (iteration == 0) first = norm;
    if (norm <= TOLERANCE * TOLERANCE * first || iteration == MOST_ITERATIONS) return iteration;
    combine(ocean, ocean->search, ocean->residual, norm / previous, ocean->search);
    apply(ocean, ocean->search, ocean->image);
    double length = norm / dot(ocean, ocean->search, ocean->image);
    combine(ocean, ocean->height, ocean->height, length, ocean->search);
    combine(ocean, ocean->residual, ocean->residual, -length, ocean->image);
    previous = norm;
  }
}

/* The same iterates, rearranged so that both sums travel in one Allreduce. */
static int solve_chronopoulos_gear(struct ocean *ocean) {
  double first = 0;
  double previous = INFINITY;
  double length = 1;
  for (int iteration = 0;; iteration++) {
    apply(ocean, ocean->residual, ocean->scratch);
    double sums[] = {local_dot(ocean, ocean->residual, ocean->residual),
                     local_dot(ocean, ocean->residual, ocean->scratch)};
    MPI_Allreduce(MPI_IN_PLACE, sums, 2, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    double norm = sums[0];
    if (iteration == 0) first = norm;
    if (norm <= TOLERANCE * TOLERANCE * first || iteration == MOST_ITERATIONS) return iteration;
    double kept = norm / previous;
    length = norm / (sums[1] - kept * norm / length);
    combine(ocean, ocean->search, ocean->residual, kept, ocean->search);
    combine(ocean, ocean->image, ocean->scratch, kept, ocean->image);
    combine(ocean, ocean->height, ocean->height, length, ocean->search);
    combine(ocean, ocean->residual, ocean->residual, -length, ocean->image);
    previous = norm;
  }
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  struct arguments arguments = start_arguments(argv, "ocean [classic|chronopoulos-gear [WIDTH [STEPS]]]");
  enum solver solver = next_word(&arguments, "solver", SOLVERS);
  int width = next_number(&arguments, "WIDTH", 32, 20000);
  int steps = next_number(&arguments, "STEPS", 1000, 1000000000);
  end_arguments(&arguments);
  if (width < world_size()) refuse(&arguments, "a WIDTH of %d leaves some of %d ranks no row", width, world_size());

  struct ocean ocean = create_ocean(width);
  long iterations = 0;
  double start = MPI_Wtime();
  for (int step = 0; step < steps; step++) {
    region_begin("baroclinic");
    baroclinic(&ocean, step);
    region_end("baroclinic");
    region_begin("barotropic");
    memset(ocean.height, 0, ocean.cells * sizeof *ocean.height);
    int taken = solver == CLASSIC ? solve_classic(&ocean) : solve_chronopoulos_gear(&ocean);
    add_flops((solver == CLASSIC ? 16.0 : 18.0) * ocean.cells * taken);
    iterations += taken;
    region_end("barotropic");
  }
  double height = sqrt(dot(&ocean, ocean.height, ocean.height)) / width;
  if (world_rank() == 0) printf("%ld iterations in %.3f s, rms height %.9e\n", iterations, MPI_Wtime() - start, height);

  free_ocean(&ocean);
  MPI_Finalize();
  return 0;
}
