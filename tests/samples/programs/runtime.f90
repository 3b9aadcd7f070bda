! The Fortran runtime does both of these in functions that it does not export.
program runtime
  use mpi
  double precision, allocatable :: a(:, :), b(:, :)
  character(len=:), allocatable :: text
  integer :: error
  allocate (character(len=25 * 400 * 1200) :: text)
  allocate (a(1200, 1200), b(1200, 1200), source=1.1d0)
  text(:) = ''
  call MPI_Init(error)
  write (text, '(*(es25.15))') a(:, :400) ! at: formatting
  b(:, :) = matmul(a, a) ! at: math
  call MPI_Finalize(error)
end program
