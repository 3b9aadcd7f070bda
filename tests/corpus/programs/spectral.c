/* spectral serial|parallel: FFTW with MPI and OpenMP. The argument says how filter() runs. */
#include <fftw3-mpi.h>
#include <math.h>
#include <omp.h>
#include <stdbool.h>
#include <string.h>

enum { N = 128, STEPS = 12 };

__attribute__((noinline)) static void filter(fftw_complex *u, ptrdiff_t count, bool is_parallel) {
  (void)is_parallel; /* for a compiler without OpenMP */
#pragma omp parallel for if (is_parallel)
  for (ptrdiff_t i = 0; i < count; i++) {
    double x = (double)i;
    double damping = exp(-1e-3 * sin(x * 0.1) * cos(x * 0.3) * log(2 + x)) / ((double)N * N * N);
    u[i][0] *= damping;
    u[i][1] *= damping;
  }
}

int main(int argc, char **argv) {
  int level;
  if (argc != 2) return 2;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &level);
  fftw_init_threads();
  fftw_mpi_init();
  fftw_plan_with_nthreads(omp_get_max_threads());
  ptrdiff_t rows, first;
  fftw_complex *u = fftw_alloc_complex(fftw_mpi_local_size_3d(N, N, N, MPI_COMM_WORLD, &rows, &first));
  fftw_plan forth = fftw_mpi_plan_dft_3d(N, N, N, u, u, MPI_COMM_WORLD, FFTW_FORWARD, FFTW_ESTIMATE);
  fftw_plan back = fftw_mpi_plan_dft_3d(N, N, N, u, u, MPI_COMM_WORLD, FFTW_BACKWARD, FFTW_ESTIMATE);
  for (ptrdiff_t i = 0; i < rows * N * N; i++) u[i][0] = (double)(i % 7), u[i][1] = 0;
  for (int step = 0; step < STEPS; step++) {
    fftw_execute(forth);
    filter(u, rows * N * N, strcmp(argv[1], "parallel") == 0);
    fftw_execute(back);
  }
  MPI_Finalize();
  return 0;
}
