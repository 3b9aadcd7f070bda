! The calls of ring.c, with the laps in a region. Compile with -cpp and one of -DMPIF_H, -DUSE_MPI and -DUSE_MPI_F08.
program ring
#ifdef USE_MPI
  use mpi
#endif
#ifdef USE_MPI_F08
  use mpi_f08
#endif
  use ipm
  implicit none
#ifdef MPIF_H
  include 'mpif.h'
#endif
#ifdef USE_MPI_F08
  type(MPI_Request) :: request
#else
  integer :: request
#endif
  integer :: rank, ranks, total, lap, error
  double precision, asynchronous :: outgoing(100), incoming(200)
  character(len=16) :: padded = 'laps'

  outgoing = 0
  call MPI_Init(error)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
  call MPI_Comm_size(MPI_COMM_WORLD, ranks, error)
  call ipm_region_begin(padded)
  do lap = 1, 10
    call MPI_Irecv(incoming, 200, MPI_DOUBLE_PRECISION, MPI_ANY_SOURCE, lap, MPI_COMM_WORLD, request, error)
    call MPI_Send(outgoing, 100, MPI_DOUBLE_PRECISION, modulo(rank + 1, ranks), lap, MPI_COMM_WORLD, error)
    call MPI_Wait(request, MPI_STATUS_IGNORE, error)
    call ipm_add_flops(100d0)
  end do
  call ipm_region_end('laps')
  call MPI_Allreduce(rank, total, 1, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD, error)
  if (rank == 0) print '(a, i0)', 'sum ', total
  call MPI_Finalize(error)
end program ring
