! text formatted|unformatted: each rank computes a field, and writes it with one WRITE.
program text
  use mpi
  implicit none
  real(8), allocatable :: u(:)
  integer :: error, rank, step
  character(16) :: form
  call MPI_Init(error)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
  call get_command_argument(1, form)
  allocate(u(1500000))
  call random_number(u)
  do step = 1, 20
    u = cos(u)
  end do
  open(10, file='field.' // achar(iachar('0') + rank), form=form)
  if (form == 'formatted') then
    write(10, '(4es24.15)') u
  else
    write(10) u
  end if
  close(10)
  call MPI_Finalize(error)
end program
