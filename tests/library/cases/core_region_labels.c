// Labels keep markup, format characters, UTF-8 and their length; bytes unfit for XML leave it well-formed.
// clang-format off
// stdout: 28 barriers.
// expect: call=MPI_Barrier rank=0 region="a<b && c>d" count=1
// expect: call=MPI_Barrier rank=0 region="it's \"quoted\"" count=2
// expect: call=MPI_Barrier rank=0 region="Größe 解析 🚀" count=3
// expect: call=MPI_Barrier rank=0 region="100%s %n" count=4
// expect: call=MPI_Barrier rank=0 region=atmosphere/dynamics/semi_lagrangian_advection/departure_points/halo_exchange/east count=5
// expect: call=MPI_Barrier rank=0 region=atmosphere/dynamics/semi_lagrangian_advection/departure_points/halo_exchange/west count=6
// expect: call=MPI_Barrier rank=0 count=28
// clang-format on
#include <mpi.h>
#include <stdio.h>

#define LONG_PREFIX "atmosphere/dynamics/semi_lagrangian_advection/departure_points/halo_exchange/"

static const char *const labels[] = {
    "a<b && c>d",       "it's \"quoted\"",          "Größe 解析 🚀", "100%s %n", LONG_PREFIX "east",
    LONG_PREFIX "west", "latin1 \xe9, escape \x1b",
};

int main(int argc, char **argv) {
  int barriers = 0;
  MPI_Init(&argc, &argv);
  for (size_t i = 0; i < sizeof labels / sizeof *labels; i++) {
    MPI_Pcontrol(1, labels[i]);
    for (size_t repeat = 0; repeat <= i; repeat++) barriers += MPI_Barrier(MPI_COMM_WORLD) == MPI_SUCCESS;
    MPI_Pcontrol(-1, labels[i]);
  }
  printf("%d barriers.\n", barriers);
  return MPI_Finalize();
}
