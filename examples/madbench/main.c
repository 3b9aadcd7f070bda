/* MADbench: one Newton-Raphson step towards the most likely power spectrum of a map of the cosmic microwave
 * background, out of core. docs/study.md describes it. */
#include "../example.h"
#include "phases.h"
#include "scalapack.h"

static void print_results(const struct run *run, const double *change) {
  double seconds[REGIONS];
  MPI_Reduce(run->seconds, seconds, REGIONS, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);
  if (world_rank() != 0) return;
  print_parameters(&run->parameters);
  for (int region = 0; region < REGIONS; region++)
    printf("%-5s %12.6f s\n", REGION_NAMES[region], seconds[region] / world_size());
  for (int bin = 0; bin < run->sky.nbin; bin++) printf("dC[%d] = % .15e\n", bin, change[bin]);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  openblas_set_num_threads(1); /* the ranks fill the cores already */
  struct parameters given = read_parameters(argv);
  int gang_size = world_size() / given.ngang;
  struct grid gangs[given.ngang];
  for (int g = 0; g < given.ngang; g++) gangs[g] = create_grid(g * gang_size, gang_size, given.bsize);
  struct run run = {.parameters = given, .gangs = gangs, .all = create_grid(0, world_size(), given.bsize)};
  run.sky = create_sky(given.npix, given.nbin);
  run.store = open_store(given.rmod, given.wmod);
  MPI_Barrier(MPI_COMM_WORLD);

  dsdc(&run);
  double *change = w_and_step(&run, invd(&run));
  print_results(&run, change);

  free(change);
  close_store(&run.store);
  free_sky(&run.sky);
  free_grid(&run.all);
  for (int g = 0; g < given.ngang; g++) free_grid(&gangs[g]);
  MPI_Finalize();
  return 0;
}
