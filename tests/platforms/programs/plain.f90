! Names nothing of IPM's. Compile with -cpp; -DWITH_REGION puts the barrier in a region.
program plain
  implicit none
  include 'mpif.h'
  integer :: error

  call MPI_Init(error)
#ifdef WITH_REGION
  call MPI_Pcontrol(1, 'solve')
#endif
  call MPI_Barrier(MPI_COMM_WORLD, error)
#ifdef WITH_REGION
  call MPI_Pcontrol(-1, 'solve')
#endif
  call MPI_Finalize(error)
end program plain
