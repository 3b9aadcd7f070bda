! The Fortran twin of known.c.
module solver
  use iso_c_binding
  implicit none
  integer, volatile :: turns
  interface
    integer(c_int) function clock_gettime(clock, time) bind(c)
      import
      integer(c_int), value :: clock
      integer(c_long) :: time(2)
    end function
  end interface
contains
  double precision function cpu_seconds()
    integer(c_int), parameter :: this_thread = 3
    integer(c_long) :: time(2)
    if (clock_gettime(this_thread, time) /= 0) error stop
    cpu_seconds = time(1) + 1d-9 * time(2)
  end function

  subroutine heavy()
    double precision :: start
    integer :: turn
    start = cpu_seconds()
    do while (cpu_seconds() < start + 0.3d0)
      do turn = 1, 50000000; turns = turn; end do ! at: heavy
    end do
    print *, 'heavy', cpu_seconds() - start
  end subroutine
end module

subroutine light()
  use solver
  double precision :: start
  integer :: turn
  start = cpu_seconds()
  do while (cpu_seconds() < start + 0.1d0)
    do turn = 1, 50000000; turns = turn; end do ! at: light
  end do
  print *, 'light', cpu_seconds() - start
end subroutine

program known
  use mpi
  use solver
  integer :: rank, error
  call MPI_Init(error)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
  call light()
  call heavy()
  call uneven()
  call MPI_Barrier(MPI_COMM_WORLD, error)
  call MPI_Finalize(error)
contains
  subroutine uneven()
    double precision :: start
    integer :: turn
    start = cpu_seconds()
    do while (cpu_seconds() < start + merge(0.4d0, 0.1d0, rank > 0))
      do turn = 1, 50000000; turns = turn; end do ! at: uneven
    end do
    print *, 'uneven', cpu_seconds() - start
  end subroutine
end program
