/* As much of a coarray library as coarrays.f90 needs. */
#include <mpi.h>

static MPI_Win window;

void _gfortran_caf_init(int *argc, char ***argv) {
  void *base;
  MPI_Init(argc, argv);
  MPI_Win_allocate(8, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &base, &window);
  MPI_Win_lock_all(0, window);
}

static void meet(void) { MPI_Barrier(MPI_COMM_WORLD); }

void _gfortran_caf_sync_all(void) { meet(); }

void _gfortran_caf_finalize(void) {
  MPI_Win_unlock_all(window);
  MPI_Win_free(&window);
  MPI_Finalize();
}
