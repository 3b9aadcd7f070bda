! The binding layers make calls of their own for these; the program's calls of the same names still count.
! calls: Init Finalize Comm_rank Comm_size Gatherv Allgatherv Scatterv Alltoallv Alltoallw Reduce_scatter
! calls: Cart_create Cart_rank Cart_sub Cartdim_get Send Irecv Wait Type_contiguous Type_commit Type_free
! expect: call=MPI_Comm_size,MPI_Comm_rank,MPI_Cartdim_get,MPI_Type_contiguous,MPI_Type_commit,MPI_Type_free count=2
! expect: call=MPI_Gatherv,MPI_Allgatherv,MPI_Scatterv,MPI_Reduce_scatter count=2 bytes=16
! expect: call=MPI_Alltoallv,MPI_Alltoallw count=2 bytes=32
! expect: call=MPI_Send,traffic rank=0 peer=1 count=2 bytes=48
! expect: call=MPI_Irecv rank=1 peer=0 count=2 bytes=48
program phantoms
  use mpi_f08
  implicit none
  integer :: rank, ranks, number, turn, out(24) = 0, in(24), grid(4, 6) = 0, twos(2) = 2, places(2) = [0, 8]
  type(MPI_Comm) :: line, part
  type(MPI_Datatype) :: types(2), pair
  type(MPI_Request) :: request

  call MPI_Init()
  call MPI_Comm_rank(MPI_COMM_WORLD, rank)
  call MPI_Comm_size(MPI_COMM_WORLD, ranks)
  types = MPI_INTEGER
  call MPI_Gatherv(out, 2, MPI_INTEGER, in, twos, places, MPI_INTEGER, 0, MPI_COMM_WORLD)
  call MPI_Allgatherv(out, 2, MPI_INTEGER, in, twos, places, MPI_INTEGER, MPI_COMM_WORLD)
  call MPI_Scatterv(out, twos, places, MPI_INTEGER, in, 2, MPI_INTEGER, 0, MPI_COMM_WORLD)
  call MPI_Alltoallv(out, twos, places, MPI_INTEGER, in, twos, places, MPI_INTEGER, MPI_COMM_WORLD)
  call MPI_Alltoallw(out, twos, places, types, in, twos, places, types, MPI_COMM_WORLD)
  call MPI_Reduce_scatter(out, in, twos, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD)
  call MPI_Cart_create(MPI_COMM_WORLD, 1, [2], [.false.], .false., line)
  call MPI_Cart_rank(line, [1], number)
  call MPI_Cart_sub(line, [.true.], part)
  call MPI_Cartdim_get(line, number)
  call MPI_Type_contiguous(2, MPI_INTEGER, pair)
  call MPI_Type_commit(pair)
  if (rank == 0) then
    call MPI_Send(grid(1:4:2, 1:6:2), 6, MPI_INTEGER, 1, 0, MPI_COMM_WORLD)
    call MPI_Send(out(1:24:4), 6, MPI_INTEGER, 1, 0, MPI_COMM_WORLD)
  else
    do turn = 1, 2
      call MPI_Irecv(in, 12, pair, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, request)
      call MPI_Wait(request, MPI_STATUS_IGNORE)
    end do
  end if
  call MPI_Type_free(pair)
  call MPI_Finalize()
end program
