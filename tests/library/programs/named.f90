program named
  use mpi_f08
  implicit none
  type(MPI_Comm) :: ocean
  character(len=20) :: name = 'deep ocean'
  call MPI_Init()
  call MPI_Comm_dup(MPI_COMM_WORLD, ocean)
  call MPI_Comm_set_name(ocean, name)
  call MPI_Barrier(ocean)
  call MPI_Finalize()
end program
