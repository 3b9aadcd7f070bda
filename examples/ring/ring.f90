! Passes every rank's number round a ring and adds them up.
program ring
  use, intrinsic :: iso_fortran_env, only: real64
  use mpi_f08
  use ipm
  implicit none
  integer :: rank, ranks, hop
  real(real64) :: token, total

  call MPI_Init()
  call MPI_Comm_rank(MPI_COMM_WORLD, rank)
  call MPI_Comm_size(MPI_COMM_WORLD, ranks)

  token = rank + 1
  total = 0
  call ipm_region_begin("ring")
  do hop = 1, ranks
    call MPI_Sendrecv_replace(token, 1, MPI_DOUBLE_PRECISION, modulo(rank + 1, ranks), 0, modulo(rank - 1, ranks), 0, &
                              MPI_COMM_WORLD, MPI_STATUS_IGNORE)
    total = total + token
  end do
  call ipm_add_flops(real(ranks, real64))
  call ipm_region_end("ring")

  if (rank == 0) print '(a, i0)', "sum ", nint(total)
  call MPI_Finalize()
end program ring
