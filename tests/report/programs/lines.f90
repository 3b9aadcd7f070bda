! The test replaces the two marked lines to choose the binding.
module solver
  !use
  implicit none
  !include
contains
  subroutine total(value)
    integer :: value, sum, error
    call MPI_Allreduce(value, sum, 1, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD, error) ! at: allreduce
    value = sum
  end subroutine
end module

subroutine meet()
  use solver
  integer :: error
  call MPI_Barrier(MPI_COMM_WORLD, error) ! at: barrier
  if (error /= 0) stop 1
end subroutine

program lines
  use solver
  integer :: value = 1, error
  call MPI_Init(error)
  call total(value)
  call meet()
  call MPI_Finalize(error)
end program
